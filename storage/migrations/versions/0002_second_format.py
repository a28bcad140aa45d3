"""The second format: SQLite never gives out an id twice."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_REUSED_IDS = (
    *("account", "carried_tokens", "checkpoint", "exercise", "loose_file"),
    *("model_usage", "note", "placement", "xp"),
)


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        _never_reuse_ids()
    _forget_tags_of_former_notes()
    _add_inbox()
    _add_model_replies()
    _add_speech_clips()
    _add_outlines()
    _add_feed_listings()
    _add_chapter_media()
    _add_renderings()
    _add_campaign()
    _add_goals()
    _add_exam_hosting()
    _add_sync()
    _add_sync_mapping()
    _add_classes()
    _add_deck_codes()
    _add_assignments()


def _never_reuse_ids() -> None:
    for name in _REUSED_IDS:
        with op.batch_alter_table(
            name, recreate="always", table_kwargs={"sqlite_autoincrement": True}
        ):
            pass
    # Saved changes may name deleted notes. Every note had a card, and cards were always counted,
    # so no note ever had an id above the count of cards.
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'note'")
    op.execute(
        "INSERT INTO sqlite_sequence (name, seq) SELECT 'note', seq FROM ("
        "SELECT seq FROM sqlite_sequence WHERE name = 'card' UNION SELECT max(id) FROM note"
        ") WHERE seq > 0 ORDER BY seq DESC LIMIT 1"
    )


def _forget_tags_of_former_notes() -> None:
    """A note that is newer than a saved change of tags only has the id of the one that it meant."""
    connection = op.get_bind()
    saved = sa.text(
        "SELECT checkpoint.id, activity_id, checkpoint.document FROM checkpoint "
        "JOIN activity ON activity.id = activity_id WHERE kind = 'change cards'"
    )
    newer = sa.text(
        "SELECT note.id FROM note, activity "
        "WHERE activity.id = :activity AND note.id IN :notes AND created_at > touched"
    ).bindparams(sa.bindparam("notes", expanding=True))
    for checkpoint, activity, document in connection.execute(saved).all():
        before = json.loads(document)
        notes = [note for note, _ in before.get("tags", ())]
        if notes and (
            others := set(connection.scalars(newer, {"activity": activity, "notes": notes}))
        ):
            before["tags"] = [pair for pair in before["tags"] if pair[0] not in others]
            connection.execute(
                sa.text("UPDATE checkpoint SET document = :document WHERE id = :id"),
                {"document": json.dumps(before), "id": checkpoint},
            )


def _add_campaign() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")

    def create(table: str, last: sa.Column[Any]) -> None:
        columns = []
        for parent in ("learner", "card"):
            name = op.f(f"fk_{table}_{parent}_id")
            key = sa.ForeignKey(f"{parent}.id", name=name, ondelete="CASCADE")
            columns.append(sa.Column(f"{parent}_id", big, key, nullable=False))
        primary = sa.PrimaryKeyConstraint(
            "learner_id", "card_id", last.name, name=op.f(f"pk_{table}")
        )
        op.create_table(table, *columns, last, primary)
        op.create_index(op.f(f"ix_{table}_card_id"), table, ["card_id"])

    create("boss_card", sa.Column("stars", sa.Integer(), nullable=False))
    create("quest_card", sa.Column("kind", sa.String(), nullable=False))


def _add_assignments() -> None:
    big, moment = sa.BigInteger().with_variant(sa.Integer, "sqlite"), sa.DateTime(timezone=True)
    parents = {"group_id": "study_group"}
    tables: dict[str, tuple[list[str], dict[str, Any]]] = {
        "assignment": (
            ["id"],
            {"id": big, "group_id": big, "deck_id": big}
            | {"title": sa.String(), "set_at": moment, "due": moment},
        ),
        "assigned_card": (["assignment_id", "card_id"], {"assignment_id": big, "card_id": big}),
        "assigned_chapter": (
            ["assignment_id", "position"],
            {"assignment_id": big, "position": sa.Integer(), "chapter_id": big},
        ),
        "assignment_deadline": (
            ["assignment_id", "learner_id"],
            {"assignment_id": big, "learner_id": big, "due": moment},
        ),
    }
    for table, (key, columns) in tables.items():
        references = [name for name in columns if name.endswith("_id")]
        op.create_table(
            table,
            *(sa.Column(name, kind, nullable=name == "deck_id") for name, kind in columns.items()),
            *(
                sa.ForeignKeyConstraint(
                    [name],
                    [f"{parents.get(name, name.removesuffix('_id'))}.id"],
                    name=op.f(f"fk_{table}_{name}"),
                    ondelete="CASCADE",
                )
                for name in references
            ),
            sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{table}")),
            sqlite_autoincrement=key == ["id"],
        )
        for name in (name for name in references if name != key[0]):
            op.create_index(op.f(f"ix_{table}_{name}"), table, [name])


def _add_chapter_media() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.ForeignKey("chapter.id", name=op.f("fk_chapter_media_chapter_id"), ondelete="CASCADE")
    op.create_table(
        "chapter_media",
        sa.Column("chapter_id", big, key, nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("chapter_id", "digest", name=op.f("pk_chapter_media")),
    )
    op.create_index(op.f("ix_chapter_media_digest"), "chapter_media", ["digest"])


def _add_classes() -> None:
    kind = sa.Column("kind", sa.String(), nullable=False, server_default="club")
    op.add_column("study_group", kind)
    op.add_column("member", sa.Column("agreed_at", sa.DateTime(timezone=True)))


def _add_deck_codes() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.ForeignKey("deck.id", name=op.f("fk_deck_code_deck_id"), ondelete="CASCADE")
    op.create_table(
        "deck_code",
        sa.Column("deck_id", big, key, nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("deck_id", name=op.f("pk_deck_code")),
        sa.UniqueConstraint("code", name=op.f("uq_deck_code_code")),
    )


def _add_feed_listings() -> None:
    op.add_column("outline", sa.Column("listing", sa.String(), nullable=False, server_default=""))
    with op.batch_alter_table("outline") as outline:
        outline.alter_column("listing", server_default=None)


def _add_exam_hosting() -> None:
    op.add_column("exam_sitting", sa.Column("deadline", sa.DateTime(timezone=True)))
    op.add_column("exam_answer", sa.Column("overruled", sa.String()))


def _add_goals() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")

    def refers(table: str, parent: str, on_delete: str) -> sa.Column[int]:
        name = op.f(f"fk_{table}_{parent}_id")
        key = sa.ForeignKey(f"{parent}.id", name=name, ondelete=on_delete)
        return sa.Column(f"{parent}_id", big, key, nullable=on_delete == "SET NULL")

    op.create_table(
        "goal",
        sa.Column("id", big, nullable=False),
        refers("goal", "learner", "CASCADE"),
        refers("goal", "deck", "SET NULL"),
        sa.Column("all_decks", sa.Boolean(), nullable=False),
        sa.Column("filters", sa.String(), nullable=False),
        *(sa.Column(name, sa.Date(), nullable=False) for name in ("day", "set_on")),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_goal")),
        sqlite_autoincrement=True,
    )
    for column in ("learner_id", "deck_id"):
        op.create_index(op.f(f"ix_goal_{column}"), "goal", [column])
    op.create_table(
        "goal_plan",
        refers("goal_plan", "learner", "CASCADE"),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("learner_id", name=op.f("pk_goal_plan")),
    )


def _add_sync_mapping() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")

    def create(table: str, parent: str, keys: list[str], **columns: Any) -> None:
        column = "learner_id" if parent == "learner" else "mapping_id"
        key = sa.ForeignKey(f"{parent}.id", name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")
        op.create_table(
            table,
            sa.Column(column, big, key, nullable=False),
            *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()),
            sa.PrimaryKeyConstraint(*keys, name=op.f(f"pk_{table}")),
            sqlite_autoincrement=keys == ["id"],
        )

    text, number, top, its = sa.String(), sa.Integer(), "sync_mapping", "mapping_id"
    numbers = {"id": big, "version": number, "sent": number}
    create(top, "learner", ["id"], **numbers, live=sa.Boolean(), syncs=text, document=text)
    create("sync_link", top, [its, "anki_id"], anki_id=big, note_id=big, guid=text, document=text)
    create("sync_change", top, [its, "kind", "row_id"], kind=number, row_id=big, version=number)
    create("sync_file_use", top, [its, "name", "anki_id"], name=text, anki_id=big)
    for table, *columns in (
        (top, "learner_id"),
        ("sync_link", its, "guid"),
        ("sync_link", "note_id", its),
    ):
        op.create_index(op.f("_".join(["ix", table, *columns])), table, columns)


def _add_renderings() -> None:
    column = sa.Column("rendering", sa.Integer(), nullable=False, server_default="0")
    op.add_column("import_source", column)
    with op.batch_alter_table("import_source") as sources:
        sources.alter_column("rendering", server_default=None)


def _add_sync() -> None:
    big, small = sa.BigInteger().with_variant(sa.Integer, "sqlite"), sa.Integer()
    words, moment, flag = sa.String(), sa.DateTime(timezone=True), sa.Boolean()

    def create(
        table: str,
        parent: str,
        key: list[str],
        columns: dict[str, Any],
        unique: str = "",
        optional: str = "",
    ) -> None:
        name = op.f(f"fk_{table}_{parent}_id")
        owner = sa.ForeignKey(f"{parent}.id", name=name, ondelete="CASCADE")
        op.create_table(
            table,
            *([sa.Column("id", big, nullable=False)] if key == ["id"] else []),
            sa.Column(f"{parent}_id", big, owner, nullable=False),
            *(sa.Column(name, kind, nullable=name == optional) for name, kind in columns.items()),
            sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{table}")),
            *([sa.UniqueConstraint(unique, name=op.f(f"uq_{table}_{unique}"))] if unique else []),
            sqlite_autoincrement=key == ["id"],
        )
        if key == ["id"]:
            index(table, f"{parent}_id")

    def index(table: str, *columns: str) -> None:
        op.create_index(op.f(f"ix_{table}_{'_'.join(columns)}"), table, list(columns))

    def index_unmapped(table: str, *columns: str) -> None:
        name, where = f"ix_{table}_unmapped", sa.text("unmapped")
        op.create_index(name, table, list(columns), sqlite_where=where, postgresql_where=where)

    columns: dict[str, Any] = {"username": words, "digest": words}
    create("sync_login", "learner", ["learner_id"], columns, unique="username")
    columns = {"digest": words, "client": words, "seen_at": moment, "synced_at": moment}
    create("sync_device", "learner", ["id"], columns, unique="digest", optional="synced_at")
    columns = {"state": words, "crt": big, "mod": big, "scm": big}
    columns |= dict.fromkeys(("usn", "notes", "cards", "reviews"), small)
    columns |= {"size": big, "at": moment, "session": words, "source": big}
    create("mirror", "learner", ["id"], columns)
    columns = {"kind": small, "anki_id": big, "parent": big, "usn": small}
    columns, key = columns | {"document": words}, ["mirror_id", "kind", "anki_id"]
    create("mirror_staged", "mirror", key, columns, optional="document")
    create("mirror_item", "mirror", key, columns | {"unmapped": flag}, optional="document")
    index("mirror_item", "mirror_id", "kind", "usn", "anki_id")
    index("mirror_item", "mirror_id", "kind", "parent", "anki_id")
    index_unmapped("mirror_item", "mirror_id", "kind", "anki_id", "usn")
    columns = {"number": small, "data": sa.LargeBinary()}
    create("mirror_file", "mirror", ["mirror_id", "number"], columns)
    columns = {"name": words, "usn": small, "sha1": words, "digest": words}
    columns |= {"size": big, "unmapped": flag}
    create("mirror_media", "learner", ["learner_id", "name"], columns)
    index("mirror_media", "digest")
    index("mirror_media", "learner_id", "usn")
    index_unmapped("mirror_media", "learner_id", "usn")


def _add_inbox() -> None:
    op.create_table(
        "inbox",
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("payload", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("source", "number", name=op.f("pk_inbox")),
    )


def _add_model_replies() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.ForeignKey("learner.id", name=op.f("fk_model_reply_learner_id"), ondelete="CASCADE")
    op.create_table(
        "model_reply",
        sa.Column("learner_id", big, key, nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("reply", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "digest", name=op.f("pk_model_reply")),
    )
    op.create_index(op.f("ix_model_reply_at"), "model_reply", ["at"])


def _add_speech_clips() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.ForeignKey("learner.id", name=op.f("fk_speech_clip_learner_id"), ondelete="CASCADE")
    op.create_table(
        "speech_clip",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("learner_id", big, key, nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("words", "language")),
        sa.Column("used_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("audio", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_speech_clip")),
    )
    for column in ("learner_id", "used_at"):
        op.create_index(op.f(f"ix_speech_clip_{column}"), "speech_clip", [column])


def _add_outlines() -> None:
    big = sa.BigInteger().with_variant(sa.Integer, "sqlite")

    def part_of(table: str, parent: str) -> sa.Column[int]:
        name = op.f(f"fk_{table}_{parent}_id")
        key = sa.ForeignKey(f"{parent}.id", name=name, ondelete="CASCADE")
        return sa.Column(f"{parent}_id", big, key, nullable=False)

    op.create_table(
        "chapter_outline",
        part_of("chapter_outline", "chapter"),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("stamp", "terms", "document")),
        sa.PrimaryKeyConstraint("chapter_id", name=op.f("pk_chapter_outline")),
    )
    table = "concept_correction"
    op.create_table(
        table,
        part_of(table, "learner"),
        part_of(table, "reading"),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("key", "term", "definition")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("dropped", "shared")),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "reading_id", "key", name=op.f(f"pk_{table}")),
    )
    op.create_index(op.f(f"ix_{table}_reading_id"), table, ["reading_id"])
