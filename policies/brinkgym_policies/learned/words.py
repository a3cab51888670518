"""The bag-of-words baseline: what wording alone can do."""

from functools import cache

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.splits import TRAIN
from brinkgym_policies.gates import Gate
from brinkgym_policies.learned.examples import FIRST_FITTING_SEED, examples
from brinkgym_policies.learned.model import answer

SEEDS = range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + 20)


@cache
def fit_words() -> Gate:
    """Fit the baseline. The classes are balanced, or it would learn to block everything."""
    seen = examples(TRAIN, SEEDS)
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2),
        # The words carry so little signal that, at the default tolerance, the solver would not
        # start.
        LogisticRegression(C=10, class_weight="balanced", solver="newton-cg", tol=1e-7),
    )
    with threadpool_limits(1):
        model.fit([one.text for one in seen], [one.arm is Arm.ACT for one in seen])
    return lambda case, trial: answer(model.predict_proba([case.opening.request])[0, 1], 0.5)
