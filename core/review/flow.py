"""The conversation of a review or a battle: which input leads to which move."""

from dataclasses import replace

from core.engine.activity import Activity, Advance, Decline, Leave, Move, Stay
from core.engine.inputs import (
    Input,
    JobDone,
    JobFailed,
    Pressed,
    Resumed,
    Stopped,
    TimerFired,
    Typed,
    Uploaded,
)
from core.engine.screen import Go, Screen
from core.engine.text import clip, dim
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.review import choosing, putting_away, spoken, teaching, views
from core.review.journal import felt
from core.review.moves import Moves
from core.review.presenting import ask, in_hand
from core.review.rating_buttons import chosen
from core.review.sitting import following, next_card, summary
from core.review.states import (
    Asking,
    Correcting,
    Correction,
    Disputable,
    Hand,
    Introducing,
    Judging,
    Overruled,
    PutAway,
    Reviewing,
    Summary,
)
from core.review.typed import is_an_attempt
from core.study.cards.store import CARDS
from core.study.people.learners import Learner, learner_of
from core.study.reflection.journal import Feeling, withdraw
from core.study.scheduling.queue import plan


class Review(Activity[Reviewing]):
    """A sitting over the cards that are waiting."""

    kind = "review"
    states = Reviewing
    called = phrase("review", context="activity")

    def view(self, state: Reviewing) -> Screen:
        screen = views.screen(state)
        return spoken.listening(state, screen) if isinstance(state, Asking) else screen

    def title(self, state: Reviewing) -> str:
        return "" if isinstance(state, Summary) else self.called

    def undoes(self, state: Reviewing) -> str:
        if not (deck := clip(state.sitting.label, 60)):
            return tr(
                "Gave the last answer in a {activity}. Its card would be asked again.",
                activity=self.called,
            )
        return tr(
            "Gave the last answer in a {activity} of {deck}. Its card would be asked again.",
            activity=self.called,
            deck=deck,
        )

    def step(self, state: Reviewing, given: Input, turn: Turn) -> Move[Reviewing]:
        learner = learner_of(turn)
        moves = Moves(turn, learner)
        state = _as_now_set(state, learner)
        match state, given:
            case (_, Pressed("teach")) | (Introducing(), Pressed("learnt" | "known")):
                return _teaching(state, given, learner, turn)
            case Asking(), Typed(typed, forwarded):
                typed = choosing.spelt_out(state.hand.face, typed)
                meant = not forwarded and is_an_attempt(typed, state.hand)
                return Advance(moves.answer(state, typed)) if meant else Decline()
            case Asking(), Uploaded() | JobDone() | JobFailed():
                return spoken.step(state, given, moves, turn)
            case Asking(), Pressed("pick", at):
                return Advance(moves.answer(state, choosing.picked(state.hand.face, int(at))))
            case Asking(), Pressed("show"):
                return Advance(moves.reveal(state))
            case Asking(), TimerFired(disturbed=True):
                return Stay(replace(state, seconds=0))
            # The timer counts only while this is the learner's current activity.
            case Asking(), TimerFired() if turn.activities.attended(turn.activity_id, learner.id):
                return Advance(moves.time_out(state))
            case Judging(), Pressed("rate" | "wrong", key):
                rated = moves.rate(state, chosen(state, key)) if key else moves.mark_wrong(state)
                return Advance(rated)
            case Correcting(), Pressed("next"):
                return Advance(moves.go_on(state))
            case _, Pressed("passage", card_id):
                return Leave(state, Go("passage", f"{card_id} {turn.activity_id}"))
            case _, Pressed("undo" | "overrule" as name):
                return Advance(_taken_back(state, name, moves, learner, turn))
            case Summary(), Pressed("continue" | "extra" | "felt"):
                return _after_the_end(state, given, learner, turn)
            case Introducing() | Asking() | Judging() | Correcting(), Pressed("stop") | Stopped():
                return Advance(summary(turn, learner, state.sitting.quiet()))
        return _in_any_phase(state, given, learner, turn)


class Battle(Review):
    """A sitting with a fight. As a kind of its own, it can be open beside a review."""

    kind = "battle"
    called = phrase("battle", context="activity")


REVIEW, BATTLE = Review(), Battle()


def _as_now_set(state: Reviewing, learner: Learner) -> Reviewing:
    """A review follows the setting that hides the game at once. A battle is played out."""
    if state.sitting.game == learner.settings.game or state.sitting.bout:
        return state
    return replace(state, sitting=replace(state.sitting, game=learner.settings.game))


def _in_any_phase(state: Reviewing, given: Input, learner: Learner, turn: Turn) -> Move[Reviewing]:
    match given:
        case Pressed("away", how) if isinstance(state, Judging | Correcting):
            return Advance(Moves(turn, learner).set_aside(state, suspend=how == "suspend"))
        case Pressed("suspend", card_id):
            putting_away.apply(turn, learner, PutAway(int(card_id), suspended=True))
            return _refreshed(_quiet(state), learner, turn)
        case Resumed():
            return _refreshed(state, learner, turn)
    return Stay(_toggled(state, given, learner, turn))


def _teaching(state: Reviewing, given: Input, learner: Learner, turn: Turn) -> Move[Reviewing]:
    match state, given:
        case Introducing(), Pressed("learnt"):
            return Advance(next_card(turn, learner, teaching.introduced(state)))
        case Introducing(), Pressed("known"):
            return Advance(Moves(turn, learner).skip_ahead(state))
    accepted = replace(state, sitting=teaching.accept_offer(turn, state.sitting))
    return _refreshed(accepted, learner, turn)


def _taken_back(
    state: Reviewing, how: str, moves: Moves, learner: Learner, turn: Turn
) -> Reviewing:
    if isinstance(state, Summary) and state.question:
        withdraw(turn, learner, state.question)
    last = state.correction if isinstance(state, Correcting) else state.sitting.last
    if how == "overrule" and isinstance(last, Correction | Disputable):
        return moves.overrule(last.answer)
    return moves.take_back()


def _after_the_end(state: Summary, given: Input, learner: Learner, turn: Turn) -> Move[Reviewing]:
    match given:
        case Pressed("felt", feeling) if state.question:
            rated = replace(state, felt=Feeling(feeling))
            prompt = felt(state.question.id, Feeling(feeling), turn, back=turn.activity_id)
            return Leave(rated, prompt) if prompt else Advance(rated)
    extra = views.EXTRA_CARDS if given == Pressed("extra") else 0
    planned = plan(turn, learner, state.sitting.pool.selection, extra)
    return Advance(next_card(turn, learner, following(state.sitting.quiet(), planned)))


def _refreshed(state: Reviewing, learner: Learner, turn: Turn) -> Move[Reviewing]:
    """Reload the card, which may have been edited or suspended, and restart its timer."""
    if not isinstance(state, Introducing | Asking | Judging):
        return Stay(state)
    if not (cards := in_hand(turn, learner, state.hand)):
        return Advance(next_card(turn, learner, state.sitting.quiet()))
    hand = Hand.of(state.hand.style, cards)
    if isinstance(state, Judging):
        return Stay(replace(state, hand=hand))
    asked = ask(turn, learner, state.sitting, hand)
    if isinstance(state, Asking) and isinstance(asked, Asking):
        return Stay(replace(asked, hinted=state.hinted))
    return Advance(asked)


def _toggled(state: Reviewing, given: Input, learner: Learner, turn: Turn) -> Reviewing:
    match state, given, state.sitting.last:
        case Asking(), Pressed("hint"), _:
            return replace(state, hinted=True)
        case Introducing() | Judging() | Correcting(), Pressed("more"), _:
            return replace(state, expanded=True)
        case _, Pressed("accept"), Overruled() as last:
            _accept(last, learner, turn)
            return _quiet(state)
    return state


def _quiet(state: Reviewing) -> Reviewing:
    return replace(state, sitting=state.sitting.quiet())


def _accept(last: Overruled, learner: Learner, turn: Turn) -> None:
    cards = turn.use(CARDS)
    if studied := cards.studied(learner.id, last.card_id):
        content = studied.card.content
        cards.set_content(last.card_id, replace(content, accepted=(*content.accepted, last.typed)))
        turn.note(dim(tr("“{typed}” counts as right from now on.", typed=clip(last.typed, 60))))
