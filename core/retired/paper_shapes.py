"""The shape of a whole paper, from before a retry could ask for a part of one."""

from pydantic import BaseModel

from core.exams.blueprint import Blueprint
from core.exams.model_replies import parts_of, shape_of


def paper_shape(blueprint: Blueprint) -> type[BaseModel]:
    return shape_of(parts_of(blueprint))
