"""The agent protocol, the loop that steps an agent through an episode, and the litellm agent."""
