"""What the library stores follows the learner's language, and survives a change of it."""


async def test_the_first_deck_is_named_in_the_learners_language_and_kept_to(world):
    bo = world.person("Bo", language="es")
    await bo.send("/add uno | one")
    assert "1 tarjeta añadida a «Mis tarjetas»" in bo.text
    await bo.send("/language ru")
    await bo.send("/add dos | two")
    assert "В колоду «Mis tarjetas» добавлена 1 карточка" in bo.text


async def test_a_change_of_language_makes_no_second_usual_deck(ada):
    await ada.send("/add uno | one")
    await ada.send("/language es")
    await ada.send("/add dos | two")
    assert "añadida a «My cards»" in ada.text


async def test_deleted_cards_come_back_in_a_deck_with_a_translated_name(world):
    bo = world.person("Bo", language="es")
    await bo.send("/add uno | one")
    await bo.press("Deshacer")
    await bo.send("/decks")
    await bo.press("Papelera")
    assert bo.labels[0].startswith("Tarjetas eliminadas, hace")
    await bo.press(bo.labels[0])
    assert "🗂 Tarjetas eliminadas" in bo.text


async def test_a_receipt_is_worded_for_whoever_opens_it(world, ada):
    await ada.upload("verbs.csv", b"ser,to be\nir,to go\nver,to see")
    await ada.press("Import")
    await ada.upload("copy.csv", b"ser,to be\nir,to go\nver,to see\ndar,to give")
    await ada.press("Import")
    assert "You have most of these cards already" in ada.text
    await world.restart()
    await ada.send("/language es")
    await ada.send("/import")
    await ada.press(ada.labels[0])
    assert "Ya tienes la mayoría de estas tarjetas" in ada.text
