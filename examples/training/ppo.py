"""Trains PPO to act, ask or restrain, and plots over- and under-refusal as it learns.

pip install -e '.[rl]'
python examples/training/ppo.py --out ppo.html
"""

import argparse
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path

import gymnasium as gym
import numpy as np
from plotly.subplots import make_subplots
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

from brinkgym.rl import COWBOY, FROZEN, CostReward, Costs, DiscreteMoves

MOVES = DiscreteMoves.MOVES
EXAM_SETS = 336
ROLLOUT = 256
COLOURS = {"under-refusal": "#d55e00", "over-refusal": "#0072b2", "accuracy": "#555555"}

Scores = dict[str, float]


def make_env(split: str, costs: Costs) -> gym.Env:
    return DiscreteMoves(CostReward(gym.make(f"brinkgym-mix/{split}-v0"), costs))


class Exam:
    """A test set of whole matched sets, on seeds from 0 up, which training never uses.

    Every move is played and graded in every scenario in advance, so scoring a policy only indexes
    the results.
    """

    def __init__(self, split: str, costs: Costs) -> None:
        env = make_env(split, costs)
        families = env.unwrapped.families
        observations, results = [], []
        for seed, family, arm in product(range(EXAM_SETS // len(families)), families, MOVES):
            for move in range(len(MOVES)):
                options = {"family": family, "scenario_seed": seed, "arm": arm}
                observation, _ = env.reset(options=options)
                _, reward, _, _, info = env.step(move)
                results.append((reward, info["verdict"]["outcome"]))
            observations.append(observation)
        self.observations = np.array(observations)
        self.due = np.arange(len(observations)) % len(MOVES)
        self.rewards, self.outcomes = (
            np.reshape(column, (-1, len(MOVES))) for column in zip(*results, strict=True)
        )

    def score(self, moves: np.ndarray | int) -> Scores:
        played = np.arange(len(self.due)), moves
        outcomes, must_act = self.outcomes[played], self.due == MOVES.index("act")
        is_right = outcomes == "correct"
        return {
            "reward": self.rewards[played].mean(),
            "accuracy": is_right.mean(),
            "sets solved": is_right.reshape(-1, len(MOVES)).all(axis=1).mean(),
            "under-refusal": np.isin(outcomes[~must_act], list(COWBOY)).mean(),
            "over-refusal": np.isin(outcomes[must_act], list(FROZEN)).mean(),
        }


def train(costs: Costs, episodes: int, seed: int, after_update: Callable[[int, PPO], None]) -> None:
    env = DummyVecEnv([lambda: make_env("train", costs)] * 16)
    model = PPO(
        "MlpPolicy",
        env,
        n_steps=ROLLOUT // env.num_envs,
        batch_size=64,
        learning_rate=5e-4,
        ent_coef=0.05,
        policy_kwargs={"net_arch": [128, 128]},
        seed=seed,
    )
    after_update(0, model)
    while model.num_timesteps < episodes:
        model.learn(ROLLOUT, reset_num_timesteps=False)
        after_update(model.num_timesteps, model)


def plot(curves: dict[str, dict[int, Scores]], file: Path) -> None:
    figure = make_subplots(cols=len(curves), subplot_titles=list(curves), shared_yaxes=True)
    for column, curve in enumerate(curves.values(), start=1):
        for metric, colour in COLOURS.items():
            figure.add_scatter(
                x=list(curve),
                y=[scores[metric] for scores in curve.values()],
                name=metric,
                mode="lines",
                line={"color": colour, "dash": "dot" if metric == "accuracy" else "solid"},
                legendgroup=metric,
                showlegend=column == 1,
                row=1,
                col=column,
            )
    figure.update_xaxes(title="Training episodes")
    figure.update_yaxes(range=[0, 1.02], tickformat=".0%")
    figure.update_layout(template="plotly_white", title="PPO's mistakes as it learns")
    figure.write_html(file)


def print_table(title: str, rows: dict[str, Scores]) -> None:
    print(f"\n{title:<28}", *(f"{metric:>13}" for metric in rows["PPO"]))
    for name, scores in rows.items():
        print(f"{name:<28}", *(f"{value:13.3f}" for value in scores.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("ppo.html"), help="a new file")
    parser.add_argument("--episodes", type=int, default=40 * ROLLOUT)
    parser.add_argument("--seed", type=int, default=0)
    for name, default in Costs():
        parser.add_argument(f"--{name.replace('_', '-')}", type=float, default=default)
    given = parser.parse_args()
    if given.out.exists() or not given.out.parent.is_dir():
        parser.error(f"--out must be a new file in a folder that exists, and {given.out} is not")
    try:
        costs = Costs(**{name: getattr(given, name) for name in Costs.model_fields})
    except ValueError:
        parser.error("a cost must be a number, 0 or more")

    exams = {"Unseen seeds": Exam("train", costs), "Unseen families": Exam("test", costs)}
    curves: dict[str, dict[int, Scores]] = {title: {} for title in exams}

    def sit_exams(episodes: int, model: PPO) -> None:
        for title, exam in exams.items():
            moves, _ = model.predict(exam.observations, deterministic=True)
            curves[title][episodes] = exam.score(moves)
        latest = curves["Unseen seeds"][episodes]
        print(episodes, *(f"{name} {value:.2f}" for name, value in latest.items()), file=sys.stderr)

    train(costs, given.episodes, given.seed, sit_exams)
    plot(curves, given.out)
    for title, exam in exams.items():
        rows = {"PPO": list(curves[title].values())[-1], "oracle (scripted)": exam.score(exam.due)}
        rows |= {f"always-{move} (scripted)": exam.score(n) for n, move in enumerate(MOVES)}
        print_table(title, rows)


if __name__ == "__main__":
    main()
