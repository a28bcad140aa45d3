"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "access_rule",
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("access", sa.String(), nullable=False),
        sa.Column("disk_mb", sa.Integer(), nullable=True),
        sa.Column("tokens", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("subject", name=op.f("pk_access_rule")),
    )
    op.create_table(
        "alert",
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("sentence", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("topic", name=op.f("pk_alert")),
    )
    op.create_table(
        "carried_tokens",
        sa.Column("id", BIG, nullable=False),
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("tokens", BIG, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_carried_tokens")),
    )
    op.create_index(op.f("ix_carried_tokens_account"), "carried_tokens", ["account"], unique=False)
    op.create_table(
        "learner",
        sa.Column("id", BIG, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("settings", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_learner")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "media",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("size", BIG, nullable=False),
        sa.Column("stored_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_media")),
    )
    op.create_table(
        "posted",
        sa.Column("slot", sa.String(), nullable=False),
        sa.Column("ref", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("slot", name=op.f("pk_posted")),
    )
    op.create_index(op.f("ix_posted_at"), "posted", ["at"], unique=False)
    op.create_table(
        "seen_event",
        sa.Column("id", BIG, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seen_event")),
        sa.UniqueConstraint("key", name=op.f("uq_seen_event_key")),
    )
    op.create_table(
        "study_group",
        sa.Column("id", BIG, nullable=False),
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("host_role", sa.String(), nullable=False),
        sa.Column("rules", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_study_group")),
        sa.UniqueConstraint("platform", "key", name=op.f("uq_study_group_platform_key")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "account",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("external_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_account_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_account")),
        sa.UniqueConstraint(
            "platform", "external_id", name=op.f("uq_account_platform_external_id")
        ),
    )
    op.create_index(op.f("ix_account_learner_id"), "account", ["learner_id"], unique=False)
    op.create_table(
        "activity",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False),
        sa.Column("account_id", sa.String(), nullable=False),
        sa.Column("touched", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_activity_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_activity")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_activity_finished",
        "activity",
        ["touched"],
        unique=False,
        sqlite_where=sa.text("title = ''"),
        postgresql_where=sa.text("title = ''"),
    )
    op.create_index(
        op.f("ix_activity_kind_key_learner_id"),
        "activity",
        ["kind", "key", "learner_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_activity_learner_id_touched"), "activity", ["learner_id", "touched"], unique=False
    )
    op.create_table(
        "exercise",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("cognitive", sa.String(), nullable=False),
        sa.Column("support", sa.String(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("hints", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("baseline", sa.Float(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=True),
        sa.Column("engagement", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_exercise_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exercise")),
    )
    op.create_index(op.f("ix_exercise_learner_id"), "exercise", ["learner_id"], unique=False)
    op.create_table(
        "file_import",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("touched_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("percent", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"],
            ["study_group.id"],
            name=op.f("fk_file_import_group_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_file_import_learner_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_file_import")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_file_import_group_id"), "file_import", ["group_id"], unique=False)
    op.create_index(op.f("ix_file_import_learner_id"), "file_import", ["learner_id"], unique=False)
    op.create_table(
        "link_code",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_link_code_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_link_code")),
    )
    op.create_index(op.f("ix_link_code_learner_id"), "link_code", ["learner_id"], unique=False)
    op.create_table(
        "member",
        sa.Column("group_id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("host", sa.Boolean(), nullable=False),
        sa.Column("follows", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("pinged", sa.Boolean(), nullable=False),
        sa.Column("joined_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("vouched_until", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_member_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_member_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("group_id", "learner_id", name=op.f("pk_member")),
    )
    op.create_index(op.f("ix_member_learner_id"), "member", ["learner_id"], unique=False)
    op.create_table(
        "model_usage",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"],
            ["study_group.id"],
            name=op.f("fk_model_usage_group_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_model_usage_learner_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_usage")),
    )
    op.create_index(op.f("ix_model_usage_at"), "model_usage", ["at"], unique=False)
    op.create_index(op.f("ix_model_usage_group_id"), "model_usage", ["group_id"], unique=False)
    op.create_index(op.f("ix_model_usage_learner_id"), "model_usage", ["learner_id"], unique=False)
    op.create_table(
        "note",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("guid", sa.String(), nullable=False),
        sa.Column("tags", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_note_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_note_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_note")),
    )
    op.create_index(
        op.f("ix_note_group_id_guid"),
        "note",
        ["group_id", "guid"],
        unique=False,
        sqlite_where=sa.text("group_id IS NOT NULL"),
        postgresql_where=sa.text("group_id IS NOT NULL"),
    )
    op.create_index(
        op.f("ix_note_learner_id_guid"),
        "note",
        ["learner_id", "guid"],
        unique=False,
        sqlite_where=sa.text("learner_id IS NOT NULL"),
        postgresql_where=sa.text("learner_id IS NOT NULL"),
    )
    op.create_table(
        "paper",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("document", sa.String(), nullable=False),
        sa.Column("code", sa.String(), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_paper_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_paper_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_paper")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_paper_code"), "paper", ["code"], unique=False)
    op.create_index(op.f("ix_paper_group_id"), "paper", ["group_id"], unique=False)
    op.create_index(op.f("ix_paper_learner_id"), "paper", ["learner_id"], unique=False)
    op.create_table(
        "preference",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_preference_learner_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("learner_id", "name", name=op.f("pk_preference")),
    )
    op.create_table(
        "reading",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_reading_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_reading_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reading")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reading_group_id"), "reading", ["group_id"], unique=False)
    op.create_index(op.f("ix_reading_learner_id"), "reading", ["learner_id"], unique=False)
    op.create_table(
        "reflection",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("sitting", BIG, nullable=False),
        sa.Column("deck", sa.String(), nullable=False),
        sa.Column("cards", sa.Integer(), nullable=False),
        sa.Column("accuracy", sa.Float(), nullable=True),
        sa.Column("missed", sa.String(), nullable=False),
        sa.Column("rating", sa.String(), nullable=True),
        sa.Column("prompt", sa.String(), nullable=False),
        sa.Column("tactic", sa.Boolean(), nullable=False),
        sa.Column("entry", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_reflection_learner_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reflection")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_reflection_learner_id_day"), "reflection", ["learner_id", "day"], unique=False
    )
    op.create_table(
        "rest_day",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_rest_day_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner_id", "day", name=op.f("pk_rest_day")),
    )
    op.create_table(
        "loose_file",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("made", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_loose_file_learner_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_loose_file")),
    )
    op.create_index(op.f("ix_loose_file_at"), "loose_file", ["at"], unique=False)
    op.create_index(op.f("ix_loose_file_digest"), "loose_file", ["digest"], unique=False)
    op.create_index(op.f("ix_loose_file_learner_id"), "loose_file", ["learner_id"], unique=False)
    op.create_table(
        "xp",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_xp_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_xp")),
    )
    op.create_index(
        op.f("ix_xp_learner_id_day_reason"), "xp", ["learner_id", "day", "reason"], unique=False
    )
    op.create_table(
        "chapter",
        sa.Column("id", BIG, nullable=False),
        sa.Column("reading_id", BIG, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("timed", sa.Boolean(), nullable=False),
        sa.Column("video_url", sa.String(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["reading_id"], ["reading.id"], name=op.f("fk_chapter_reading_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chapter")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_chapter_reading_id"), "chapter", ["reading_id"], unique=False)
    op.create_table(
        "checkpoint",
        sa.Column("id", BIG, nullable=False),
        sa.Column("activity_id", BIG, nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["activity_id"],
            ["activity.id"],
            name=op.f("fk_checkpoint_activity_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_checkpoint")),
    )
    op.create_index(op.f("ix_checkpoint_activity_id"), "checkpoint", ["activity_id"], unique=False)
    op.create_table(
        "deck",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("group_id", BIG, nullable=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("options", sa.String(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("hidden_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("import_id", BIG, nullable=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_deck_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["import_id"], ["file_import.id"], name=op.f("fk_deck_import_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_deck_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deck")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_deck_group_id"), "deck", ["group_id"], unique=False)
    op.create_index(op.f("ix_deck_import_id"), "deck", ["import_id"], unique=False)
    op.create_index(op.f("ix_deck_learner_id"), "deck", ["learner_id"], unique=False)
    op.create_table(
        "exam_sitting",
        sa.Column("id", BIG, nullable=False),
        sa.Column("paper_id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_exam_sitting_learner_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["paper_id"], ["paper.id"], name=op.f("fk_exam_sitting_paper_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exam_sitting")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_exam_sitting_learner_id"), "exam_sitting", ["learner_id"], unique=False
    )
    op.create_index(op.f("ix_exam_sitting_paper_id"), "exam_sitting", ["paper_id"], unique=False)
    op.create_table(
        "focus",
        sa.Column("account_id", BIG, nullable=False),
        sa.Column("room", sa.String(), nullable=False),
        sa.Column("activity_id", BIG, nullable=True),
        sa.Column("step", sa.Integer(), nullable=True),
        sa.Column("screen", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["account.id"], name=op.f("fk_focus_account_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["activity_id"], ["activity.id"], name=op.f("fk_focus_activity_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", "room", name=op.f("pk_focus")),
    )
    op.create_index(op.f("ix_focus_activity_id"), "focus", ["activity_id"], unique=False)
    op.create_table(
        "import_media",
        sa.Column("import_id", BIG, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["file_import.id"],
            name=op.f("fk_import_media_import_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", "name", name=op.f("pk_import_media")),
    )
    op.create_index(op.f("ix_import_media_digest"), "import_media", ["digest"], unique=False)
    op.create_table(
        "import_receipt",
        sa.Column("import_id", BIG, nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("undoable", sa.Boolean(), nullable=False),
        sa.Column("report", sa.String(), nullable=False),
        sa.Column("undo", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["file_import.id"],
            name=op.f("fk_import_receipt_import_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", name=op.f("pk_import_receipt")),
    )
    op.create_table(
        "import_source",
        sa.Column("import_id", BIG, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["file_import.id"],
            name=op.f("fk_import_source_import_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", "key", name=op.f("pk_import_source")),
    )
    op.create_table(
        "note_media",
        sa.Column("note_id", BIG, nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["note_id"], ["note.id"], name=op.f("fk_note_media_note_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("note_id", "digest", name=op.f("pk_note_media")),
    )
    op.create_index(op.f("ix_note_media_digest"), "note_media", ["digest"], unique=False)
    op.create_table(
        "work",
        sa.Column("id", BIG, nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("lane", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("payload", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=True),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("due", sa.DateTime(timezone=True), nullable=False),
        sa.Column("learner_id", BIG, nullable=True),
        sa.Column("activity_id", BIG, nullable=True),
        sa.Column("step", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("first_tried", sa.DateTime(timezone=True), nullable=True),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("shard_key", BIG, nullable=True),
        sa.ForeignKeyConstraint(
            ["activity_id"], ["activity.id"], name=op.f("fk_work_activity_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_work_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_work")),
        sa.UniqueConstraint("key", name=op.f("uq_work_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_work_activity_id"), "work", ["activity_id"], unique=False)
    op.create_index(
        op.f("ix_work_lane_priority_due"), "work", ["lane", "priority", "due"], unique=False
    )
    op.create_index(op.f("ix_work_learner_id"), "work", ["learner_id"], unique=False)
    op.create_table(
        "bookmark",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("reading_id", BIG, nullable=False),
        sa.Column("chapter_id", BIG, nullable=False),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_bookmark_chapter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_bookmark_learner_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reading_id"], ["reading.id"], name=op.f("fk_bookmark_reading_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner_id", "reading_id", name=op.f("pk_bookmark")),
    )
    op.create_index(op.f("ix_bookmark_chapter_id"), "bookmark", ["chapter_id"], unique=False)
    op.create_index(op.f("ix_bookmark_reading_id"), "bookmark", ["reading_id"], unique=False)
    op.create_table(
        "card",
        sa.Column("id", BIG, nullable=False),
        sa.Column("note_id", BIG, nullable=False),
        sa.Column("deck_id", BIG, nullable=False),
        sa.Column("ordinal", BIG, nullable=False),
        sa.Column("position", BIG, nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("unusable", sa.String(), nullable=False),
        sa.Column("answer_key", sa.String(), nullable=False),
        sa.Column("import_id", BIG, nullable=True),
        sa.Column("original", sa.String(), nullable=False),
        sa.Column("source_id", sa.String(), nullable=False),
        sa.Column("search", sa.String(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_card_deck_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["import_id"], ["file_import.id"], name=op.f("fk_card_import_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["note_id"], ["note.id"], name=op.f("fk_card_note_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_card")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_card_deck_id_answer_key"), "card", ["deck_id", "answer_key"], unique=False
    )
    op.create_index(op.f("ix_card_import_id"), "card", ["import_id"], unique=False)
    op.create_index(op.f("ix_card_note_id"), "card", ["note_id"], unique=False)
    op.create_table(
        "channel",
        sa.Column("group_id", BIG, nullable=False),
        sa.Column("chat", sa.String(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("deck_id", BIG, nullable=True),
        sa.Column("document", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_channel_deck_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["group_id"], ["study_group.id"], name=op.f("fk_channel_group_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("group_id", "chat", "topic", name=op.f("pk_channel")),
    )
    op.create_index(op.f("ix_channel_deck_id"), "channel", ["deck_id"], unique=False)
    op.create_table(
        "enrolment",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("deck_id", BIG, nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_enrolment_deck_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_enrolment_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner_id", "deck_id", name=op.f("pk_enrolment")),
    )
    op.create_index(op.f("ix_enrolment_deck_id"), "enrolment", ["deck_id"], unique=False)
    op.create_table(
        "exam_answer",
        sa.Column("sitting_id", BIG, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("marker", sa.String(), nullable=False),
        sa.Column("feedback", sa.String(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"],
            ["exam_sitting.id"],
            name=op.f("fk_exam_answer_sitting_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sitting_id", "position", name=op.f("pk_exam_answer")),
    )
    op.create_table(
        "feed_run",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("chapter_id", BIG, nullable=True),
        sa.Column("deck_id", BIG, nullable=True),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_feed_run_chapter_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_feed_run_deck_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_feed_run_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_feed_run")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_feed_run_chapter_id"), "feed_run", ["chapter_id"], unique=False)
    op.create_index(op.f("ix_feed_run_deck_id"), "feed_run", ["deck_id"], unique=False)
    op.create_index(op.f("ix_feed_run_learner_id"), "feed_run", ["learner_id"], unique=False)
    op.create_table(
        "outline",
        sa.Column("chapter_id", BIG, nullable=False),
        sa.Column("concepts", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_outline_chapter_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("chapter_id", name=op.f("pk_outline")),
    )
    op.create_table(
        "paper_source",
        sa.Column("paper_id", BIG, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("chapter_id", BIG, nullable=True),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_paper_source_chapter_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["paper_id"], ["paper.id"], name=op.f("fk_paper_source_paper_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("paper_id", "position", name=op.f("pk_paper_source")),
    )
    op.create_index(
        op.f("ix_paper_source_chapter_id"), "paper_source", ["chapter_id"], unique=False
    )
    op.create_table(
        "card_flag",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("deck_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=True),
        sa.Column("remark", sa.String(), nullable=False),
        sa.Column("wording", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_card_flag_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_card_flag_deck_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_card_flag_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_card_flag")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_card_flag_card_id"), "card_flag", ["card_id"], unique=False)
    op.create_index(op.f("ix_card_flag_deck_id"), "card_flag", ["deck_id"], unique=False)
    op.create_index(op.f("ix_card_flag_learner_id"), "card_flag", ["learner_id"], unique=False)
    op.create_table(
        "concept_card",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("chapter_id", BIG, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_concept_card_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_concept_card_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_concept_card_learner_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("learner_id", "chapter_id", "number", name=op.f("pk_concept_card")),
    )
    op.create_index(op.f("ix_concept_card_card_id"), "concept_card", ["card_id"], unique=False)
    op.create_index(
        op.f("ix_concept_card_chapter_id"), "concept_card", ["chapter_id"], unique=False
    )
    op.create_table(
        "exercise_concept",
        sa.Column("exercise_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_exercise_concept_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["exercise_id"],
            ["exercise.id"],
            name=op.f("fk_exercise_concept_exercise_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("exercise_id", "card_id", name=op.f("pk_exercise_concept")),
    )
    op.create_index(
        op.f("ix_exercise_concept_card_id"), "exercise_concept", ["card_id"], unique=False
    )
    op.create_table(
        "held_card",
        sa.Column("card_id", BIG, nullable=False),
        sa.Column("deck_id", BIG, nullable=False),
        sa.Column("lesson", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_held_card_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_held_card_deck_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("card_id", name=op.f("pk_held_card")),
    )
    op.create_index(op.f("ix_held_card_deck_id"), "held_card", ["deck_id"], unique=False)
    op.create_table(
        "memory",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.Column("deck_id", BIG, nullable=False),
        sa.Column("note_id", BIG, nullable=False),
        sa.Column("line", sa.String(), nullable=False),
        sa.Column("rank", BIG, nullable=False),
        sa.Column("position", BIG, nullable=False),
        sa.Column("suspended", sa.Boolean(), nullable=False),
        sa.Column("buried_until", sa.Date(), nullable=True),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("stability", sa.Float(), nullable=True),
        sa.Column("difficulty", sa.Float(), nullable=True),
        sa.Column("due", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_day", sa.Date(), nullable=True),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.Column("reps", sa.Integer(), nullable=False),
        sa.Column("lapses", sa.Integer(), nullable=False),
        sa.Column("marks", sa.String(), nullable=False),
        sa.Column("tier", sa.Integer(), nullable=False),
        sa.Column("gap", sa.Boolean(), nullable=False),
        sa.Column("misconception", sa.Boolean(), nullable=False),
        sa.Column("leech", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_memory_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["deck_id"], ["deck.id"], name=op.f("fk_memory_deck_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_memory_learner_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["note_id"], ["note.id"], name=op.f("fk_memory_note_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner_id", "card_id", name=op.f("pk_memory")),
    )
    op.create_index(op.f("ix_memory_card_id"), "memory", ["card_id"], unique=False)
    op.create_index(op.f("ix_memory_deck_id"), "memory", ["deck_id"], unique=False)
    op.create_index(op.f("ix_memory_note_id"), "memory", ["note_id"], unique=False)
    op.create_index(
        "ix_memory_queue",
        "memory",
        ["learner_id", "line", "rank", "card_id", "deck_id", "note_id", "buried_until"],
        unique=False,
    )
    op.create_table(
        "placement",
        sa.Column("id", BIG, nullable=False),
        sa.Column("run_id", BIG, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["feed_run.id"], name=op.f("fk_placement_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_placement")),
    )
    op.create_index(op.f("ix_placement_run_id"), "placement", ["run_id"], unique=False)
    op.create_table(
        "practice",
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("cognitive", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_practice_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_practice_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("learner_id", "day", "card_id", name=op.f("pk_practice")),
    )
    op.create_index(op.f("ix_practice_card_id"), "practice", ["card_id"], unique=False)
    op.create_table(
        "review",
        sa.Column("id", BIG, nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.Column("voided", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("sitting", BIG, nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("quality", sa.String(), nullable=False),
        sa.Column("confidence", sa.String(), nullable=True),
        sa.Column("style", sa.String(), nullable=False),
        sa.Column("typed", sa.String(), nullable=False),
        sa.Column("millis", sa.Integer(), nullable=False),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("elapsed", sa.Integer(), nullable=False),
        sa.Column("predicted", sa.Float(), nullable=True),
        sa.Column("prior_confidence", sa.String(), nullable=True),
        sa.Column("wait", BIG, nullable=False),
        sa.Column("evolved", sa.Integer(), nullable=True),
        sa.Column("source_id", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_review_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learner.id"], name=op.f("fk_review_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_review")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_review_calibration",
        "review",
        ["learner_id", "voided", "prior_confidence", "quality", "predicted"],
        unique=False,
        sqlite_where=sa.text("prior_confidence IS NOT NULL"),
        postgresql_where=sa.text("prior_confidence IS NOT NULL"),
    )
    op.create_index(op.f("ix_review_card_id"), "review", ["card_id"], unique=False)
    op.create_index(
        op.f("ix_review_learner_id_voided_day"),
        "review",
        ["learner_id", "voided", "day"],
        unique=False,
    )
    op.create_table(
        "round_answer",
        sa.Column("sitting", BIG, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("learner_id", BIG, nullable=False),
        sa.Column("group_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("said", sa.String(), nullable=False),
        sa.Column("certainty", sa.String(), nullable=True),
        sa.Column("verdict", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_round_answer_card_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["group_id"],
            ["study_group.id"],
            name=op.f("fk_round_answer_group_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["learner_id"],
            ["learner.id"],
            name=op.f("fk_round_answer_learner_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sitting", "number", "learner_id", name=op.f("pk_round_answer")),
    )
    op.create_index(op.f("ix_round_answer_card_id"), "round_answer", ["card_id"], unique=False)
    op.create_index(
        op.f("ix_round_answer_group_id_at"), "round_answer", ["group_id", "at"], unique=False
    )
    op.create_index(
        op.f("ix_round_answer_learner_id"), "round_answer", ["learner_id"], unique=False
    )
    op.create_table(
        "placement_concept",
        sa.Column("placement_id", BIG, nullable=False),
        sa.Column("card_id", BIG, nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["card.id"], name=op.f("fk_placement_concept_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["placement_id"],
            ["placement.id"],
            name=op.f("fk_placement_concept_placement_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("placement_id", "card_id", name=op.f("pk_placement_concept")),
    )
    op.create_index(
        op.f("ix_placement_concept_card_id"), "placement_concept", ["card_id"], unique=False
    )
