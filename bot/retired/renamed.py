"""The former names of classes that were only renamed."""

from bot.adapters.telegram.entities import Entity
from bot.serving.throttling import Throttle

Door, Mark = Throttle, Entity
