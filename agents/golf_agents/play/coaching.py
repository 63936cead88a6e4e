"""The coach's words: a hint before a move, and a review after a deal."""

from functools import partial

from golf_agents.bot import Bot
from golf_agents.play.scene import Choice, Hint, Mistake, Review
from golf_agents.review import Grade, costliest, review_deal
from golf_agents.review.symmetry import is_same_move
from golf_agents.words import Names, move_in_words
from golf_env import Record, Rules
from golf_env.views.writing import View

CHOICES_IN_A_HINT = 3
LEAST_PROBABILITY = 0.01


def hint(rules: Rules, coach: Bot, view: View, name: Names) -> Hint:
    answer, in_words = coach.answer(view), partial(move_in_words, rules, view=view, name=name)
    text = f"The coach would {in_words(answer.move)}."
    if (margin := answer.margin) is not None:
        side = "ahead" if margin >= 0 else "behind"
        text += f" It expects you to end this deal {abs(margin):.1f} points {side}."
    chances = {answer.move: 0.0}  # Moves on interchangeable slots are one choice.
    for move, chance in sorted(answer.probabilities.items(), key=lambda entry: -entry[1]):
        first = next((each for each in chances if is_same_move(rules, view, move, each)), move)
        chances[first] = chances.get(first, 0) + chance
    likeliest = sorted(chances.items(), key=lambda entry: -entry[1])[:CHOICES_IN_A_HINT]
    choices = [
        Choice(move, in_words(move), chance) for move, chance in likeliest if chance >= LEAST_PROBABILITY
    ]
    return Hint(answer.move, text, choices if len(choices) > 1 else [])


def review(record: Record, seat: int, name: Names) -> Review:
    mistakes = [_mistake(record.rules, grade, name) for grade in costliest(review_deal(record, seat))]
    if not mistakes:
        return Review("The coach finds no clear mistake in your moves.", [])
    return Review(f"Your costliest move: {mistakes[0].text}", mistakes)


def _mistake(rules: Rules, grade: Grade, name: Names) -> Mistake:
    made, best = (move_in_words(rules, move, grade.view, name) for move in (grade.move, grade.best))
    when = "the opening" if grade.view["phase"] == "opening" else f"round {grade.view['round'] + 1}"
    text = f"In {when} you chose to {made}. To {best} was about {grade.loss:.1f} points better."
    return Mistake(grade.move, grade.best, text, grade.view)
