"""The coach: grades recorded deals. docs/review.md explains the method.

playouts  what one move is worth beside another, on deals that agree with what the seat knew
symmetry  which moves are the same but for an interchangeable slot
grades    a deal's decisions, graded
summary   many deals added up, by seat and by bot
"""

from golf_agents.review.grades import Grade, costliest, review_deal

__all__ = ["Grade", "costliest", "review_deal"]
