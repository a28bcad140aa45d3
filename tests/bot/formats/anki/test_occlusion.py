import io

import pytest
from PIL import Image

from bot.formats.anki.notetype import NoteType
from bot.formats.anki.render import Note, Placement
from bot.formats.media import save_media
from bot.formats.pictures.drawing import draw_all
from bot.formats.pictures.recipes import RecipeFolder, recipe_in

LEFT = "{{c1::image-occlusion:rect:left=.1:top=.1:width=.2:height=.2:oi=1}}"
RIGHT = "{{c2::image-occlusion:rect:left=.6:top=.1:width=.2:height=.2:oi=1}}"
COLOURS = {
    "bare": (0, 0, 255),
    "asked": (255, 142, 142),
    "other": (255, 235, 162),
    "outline": (224, 0, 0),
    "white": (255, 255, 255),
}
OWN = '{{Header}}<div hidden>{{cloze:Q}}</div><div id="image-occlusion-container">{{Image}}</div>'
ADD_ON = '{{Header}}<div id="io-overlay">{{%s}}</div><div id="io-original">{{Image}}</div>'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">%s</svg>'
BOX = '<g><title>Masks</title><rect x="40" y="20" width="80" height="40" fill="#ff8e8e"/></g>'


def blue(size=(800, 400), kind="PNG", **options):
    Image.new("RGB", size, "blue").save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def occluded(anki, masks):
    anki.col.media.write_data("map.png", blue())
    return anki.add(masks, '<img src="map.png">', "Rivers", "Notes", kind="Image Occlusion")


def looks(picture, *points):
    """The name of the colour at each point, which is given in fractions."""
    image = Image.open(io.BytesIO(picture))
    pixels = (image.getpixel((int(x * image.width), int(y * image.height))) for x, y in points)
    return [
        min(
            COLOURS,
            key=lambda name: sum(abs(a - b) for a, b in zip(COLOURS[name], pixel, strict=True)),
        )
        for pixel in pixels
    ]


def card(folder, masks, answer_mask=SVG % "", picture=None):
    files, is_own = {"a.png": blue() if picture is None else picture}, masks.startswith("{{")
    if not is_own:
        files |= {"q.svg": masks.encode(), "a.svg": answer_mask.encode()}
    found = {name: save_media(folder, name, [data])[1] for name, data in files.items() if data}
    question, answer = (OWN, OWN) if is_own else (ADD_ON % "Q", ADD_ON % "A")
    kind = NoteType(
        {
            "name": "Kind",
            "type": int(is_own),
            "flds": [{"name": name} for name in ("Header", "Image", "Q", "A", "Notes")],
            "tmpls": [{"qfmt": question, "afmt": answer + "{{Notes}}"}],
            "css": "#io-original { visibility: hidden }",
        }
    )
    images = [f'<img src="{name}">' for name in ("a.png", "q.svg", "a.svg")]
    fields = ["Heart", images[0], *((masks, "") if is_own else images[1:]), "Why"]
    note = Note(kind, "\x1f".join(fields), "", found.get, recipes=RecipeFolder(folder))
    return note.cards([Placement(0, "Deck")])[0]


def pictures(folder, *args, **options):
    content, unusable = card(folder, *args, **options)
    assert (unusable, content.front.plain, content.extra.plain) == ("", "Heart", "Why")
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    (front,), (back,) = content.front.media, content.back.media
    return draw_all([recipe_in(files[media.digest]) for media in (front, back)], files)


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        ("rect:left=.1:top=.2:width=.3:height=.1", (0.39, 0.28), (0.42, 0.28)),
        ("rect:left=.5:top=.2:width=.3:height=.1:angle=2500", (0.47, 0.75), (0.6, 0.25)),
        ("ellipse:left=.2:top=.2:rx=.1:ry=.2", (0.3, 0.57), (0.21, 0.22)),
        ("polygon:left=.5:top=.5:angle=900:points=.1,.1 .4,.1 .1,.5", (0.52, 0.8), (0.15, 0.15)),
    ],
)
def test_a_shape_lies_where_anki_draws_it(tmp_path, shape, inside, outside):
    question, answer = pictures(tmp_path, f"{{{{c1::image-occlusion:{shape}}}}}")
    assert looks(question, inside, outside) == ["asked", "bare"]
    assert looks(answer, inside, outside) == ["bare", "bare"]


@pytest.mark.parametrize(
    ("other", "asking", "telling"),
    [
        (RIGHT, "other", "other"),
        (RIGHT.replace(":oi=1", ""), "bare", "bare"),
        (RIGHT.replace(":oi=1", "").replace("c2", "c0"), "other", "other"),
        (RIGHT.replace("c2", "c1"), "asked", "bare"),
        (
            r"{{c0::image-occlusion:text:left=.6:top=.1:text=___\:<&:scale=2.:fs=.1}}",
            "white",
            "white",
        ),
    ],
)
def test_other_shapes_are_hidden_grouped_or_always_shown(tmp_path, other, asking, telling):
    question, answer = pictures(tmp_path, LEFT + "<br>" + other)
    assert looks(question, (0.2, 0.2), (0.7, 0.2)) == ["asked", asking]
    assert looks(answer, (0.2, 0.2), (0.1, 0.2), (0.7, 0.2)) == ["bare", "outline", telling]


def test_the_add_ons_masks_are_stretched_over_a_photo_that_is_stored_sideways(tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    question, answer = pictures(tmp_path, SVG % BOX, picture=blue((400, 800), "JPEG", exif=exif))
    assert looks(question, (0.28, 0.28), (0.32, 0.2)) == ["asked", "bare"]
    assert looks(answer, (0.2, 0.2)) == ["bare"]


@pytest.mark.parametrize(
    ("masks", "options", "reason"),
    [
        (LEFT, {"picture": b""}, "picture is missing"),
        (LEFT, {"picture": b"\x89PNG\r\n\x1a\n\0"}, "picture is damaged"),
        (LEFT.replace("rect", "star"), {}, "unknown kind"),
        (LEFT + RIGHT.replace(".6", "nan"), {}, "damaged"),
        (LEFT + RIGHT[:-2], {}, "damaged"),
        (LEFT.replace("left=.1", "left=2"), {}, "covers no part"),
        (LEFT * 1001, {}, "over 1,000 masks"),
        ("", {}, "mask is missing"),
        (SVG % BOX, {"answer_mask": ""}, "mask is missing"),
        (SVG % "<g/>", {}, "mask is empty"),
        (SVG % "<g>", {}, "mask is damaged"),
        ('<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG % BOX, {}, "mask is damaged"),
        (SVG % (BOX + '<image href="a.png"/>'), {}, "more than plain shapes"),
        (SVG % '<rect fill="url(b.svg#c)"/>', {}, "another file"),
        (SVG % BOX, {"picture": blue((50, 50))}, "another shape"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_card_whose_mask_is_in_doubt_is_not_shown(tmp_path, masks, options, reason):
    content, unusable = card(tmp_path, masks, **options)
    assert reason in unusable
    assert not content.front.media


def test_a_question_on_which_nothing_gets_drawn_has_no_picture(tmp_path):
    question, _ = pictures(tmp_path, SVG % BOX.replace("#ff8e8e", "none"))
    assert question == b""
