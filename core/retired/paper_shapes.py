"""A reply as a whole paper, from before a retry could ask for a part of one."""

from pydantic import BaseModel

from core.exams.blueprint import Blueprint
from core.exams.model_replies import Collected, parts_of, shape_of
from core.exams.packing import Pack
from core.exams.paper import Question
from core.study.model.port import Invalid


def paper_shape(blueprint: Blueprint) -> type[BaseModel]:
    return shape_of(parts_of(blueprint))


def read_questions(reply: BaseModel, blueprint: Blueprint, pack: Pack) -> list[Question]:
    collected = Collected(blueprint, pack)
    if problems := collected.add(reply):
        raise Invalid(*problems)
    return collected.questions
