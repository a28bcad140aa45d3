"""The feed: what was made of each chapter, and each learner's runs and exercises."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, refers_to, serial, table_of


class OutlineRow(SQLModel, table=True):
    """A chapter's concepts, as a document, and how many they are.

    `listing` is the part of the document that is read for all of a reading's chapters at once. It
    is empty in rows of the first format.
    """

    __tablename__ = "outline"

    chapter_id: int = part_of("chapter", primary=True, index=False)
    concepts: int
    document: str
    listing: str = ""


class ConceptCardRow(SQLModel, table=True):
    """The card that schedules a concept for one learner. `number` is its place in the outline."""

    __tablename__ = "concept_card"

    learner_id: int = part_of("learner", primary=True, index=False)
    chapter_id: int = part_of("chapter", primary=True)
    number: int = Field(primary_key=True)
    card_id: int = part_of("card")
    shown: bool


class FeedRunRow(SQLModel, table=True):
    """A run on a deck, or on a reading from one of its chapters."""

    __tablename__ = "feed_run"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    chapter_id: int | None = refers_to("chapter")
    deck_id: int | None = refers_to("deck")
    started_at: datetime


class PlacementRow(SQLModel, table=True):
    """A decision to put an exercise in a run."""

    __tablename__ = "placement"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    run_id: int = part_of("feed_run")
    position: int
    kind: str
    reason: str
    confidence: float
    origin: str


class PlacementConceptRow(SQLModel, table=True):
    """A concept that a placement is about."""

    __tablename__ = "placement_concept"

    placement_id: int = part_of("placement", primary=True, index=False)
    card_id: int = part_of("card", primary=True)


class ExerciseRow(SQLModel, table=True):
    """An exercise's result. A skipped one has no attempts and no rating."""

    __tablename__ = "exercise"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    at: datetime
    kind: str
    cognitive: str
    support: str
    score: float
    passed: bool
    attempts: int
    hints: int
    seconds: float
    baseline: float
    rating: int | None
    engagement: float


class ExerciseConceptRow(SQLModel, table=True):
    """A concept that an exercise tested."""

    __tablename__ = "exercise_concept"

    exercise_id: int = part_of("exercise", primary=True, index=False)
    card_id: int = part_of("card", primary=True)


class PracticeRow(SQLModel, table=True):
    """How a concept was practised on one study day. `kind` is empty if it was only quizzed."""

    __tablename__ = "practice"

    learner_id: int = part_of("learner", primary=True, index=False)
    day: date = Field(primary_key=True)
    card_id: int = part_of("card", primary=True)
    kind: str
    cognitive: str


OUTLINE = table_of(OutlineRow)
CONCEPT_CARD = table_of(ConceptCardRow)
FEED_RUN = table_of(FeedRunRow)
PLACEMENT = table_of(PlacementRow)
PLACEMENT_CONCEPT = table_of(PlacementConceptRow)
EXERCISE = table_of(ExerciseRow)
EXERCISE_CONCEPT = table_of(ExerciseConceptRow)
PRACTICE = table_of(PracticeRow)
