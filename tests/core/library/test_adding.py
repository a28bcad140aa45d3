from core.engine.screen import MediaKind
from tests.core.library.scenes import answer, deck_names


async def test_an_added_card_is_there_to_review(ada):
    await ada.send("/add capital of Peru | Lima")
    assert "Added 1 card to My cards" in ada.text
    await ada.press("Review")
    assert "capital of Peru" in ada.text
    assert "Lima" not in ada.text


async def test_pasted_lines_add_several_and_say_what_was_left_out(ada):
    await ada.send("/add uno | one")
    await ada.send("uno | one\ndos | two\nnumbers\ntres | three\ntres | three", crossed=True)
    assert "Added 2 cards" in ada.text
    assert "Left out 2 cards that My cards already has" in ada.text
    assert "numbers" in ada.text


async def test_a_front_alone_is_asked_for_its_back(ada):
    await ada.send("/add uno")
    await ada.send("one | single")
    assert "uno → one | single" in ada.text


async def test_an_empty_side_adds_nothing(ada):
    await ada.send("/add uno |")
    assert "needs both sides" in ada.text
    assert await deck_names(ada) == []


async def test_a_reverse_card_is_a_sibling_and_is_undone_with_it(ada):
    await ada.send("/add perro | dog")
    await ada.press("Add reverse")
    assert "dog → perro" in ada.text
    await ada.send("/decks")
    assert "1 new · 2 cards" in ada.text
    await ada.send("/undo")
    assert "Added 2 cards to My cards" in ada.text
    await ada.press("Undo it")
    await ada.send("/cards")
    assert "No cards yet" in ada.text


async def test_one_undo_too_many_in_a_review_keeps_the_cards(ada):
    await ada.send("/add uno | one")
    await ada.press("Review")
    await answer(ada)
    for _ in range(3):
        await ada.send("/undo")
    await ada.send("/cards")
    assert "uno → one" in ada.text


async def test_a_chosen_deck_takes_the_new_cards_and_is_remembered(ada, world):
    await ada.send("/add uno | one")
    await ada.press("Change deck")
    await ada.send(" Spanish :: Numbers ")
    await world.restart()
    await ada.send("/add dos | two")
    await ada.send("/cards deck:numbers")
    assert "2 cards · Spanish › Numbers" in ada.text


async def test_a_photo_with_a_caption_is_a_card_that_does_not_show_its_back(ada):
    await ada.upload("photo.jpg", b"\xff\xd8\xff picture", caption="heron")
    await ada.press("Review")
    assert [media.kind for media in ada.screen.media] == [MediaKind.PICTURE]
    assert "heron" not in ada.text


async def test_a_sound_can_be_the_back(ada):
    await ada.send("/add Say hola")
    await ada.upload("voice.ogg", b"OggS sound")
    await ada.press("Review")
    assert ada.screen.media == ()
    await ada.press("Show answer")
    assert [media.kind for media in ada.screen.media] == [MediaKind.SOUND]


async def test_a_deck_file_sent_while_adding_goes_to_import(ada):
    await ada.send("/add")
    await ada.upload("words.csv", b"uno,one\ndos,two\n", settle=False)
    assert ada.screen.address.activity != ada.chat.screens[0].address.activity
    assert await deck_names(ada) == []


async def test_stray_text_is_offered_as_a_card(ada):
    await ada.send("uno | one")
    await ada.press("Add as a card")
    assert "uno → one" in ada.text


async def test_a_double_tap_on_reverse_makes_one_card(ada):
    await ada.send("/add perro | dog")
    added = ada.screen
    await ada.press("Add reverse", on=added)
    await ada.press("Add reverse", on=added)
    await ada.send("/cards")
    assert "2 cards" in ada.text
