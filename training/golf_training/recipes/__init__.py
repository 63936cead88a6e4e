"""What makes champions, on top of plain PPO. docs/recipes.md explains each."""
