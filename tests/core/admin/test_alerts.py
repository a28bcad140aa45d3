from core.engine.language import speaking
from core.study.hooks import alert
from core.study.model.port import Cause, ModelFailure


async def test_an_alert_is_sent_and_listed_in_the_admins_language(world, ada, root):
    await root.send("/language es")
    with speaking("ru"):
        sentence = ModelFailure(Cause.KEY, "Check OPENAI_API_KEY.").wording
    await ada.send("/language ru")
    await ada.turn(lambda turn: alert(turn, "key", sentence))
    await world.wait(seconds=1)
    assert "no aceptó la clave de este bot. Check OPENAI_API_KEY." in root.text
    await root.send("/language en")
    await root.send("/admin")
    assert "did not accept this bot's key. Check OPENAI_API_KEY." in root.text
