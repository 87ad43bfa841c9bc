"""The few words of Arena's other languages that an exported deck needs besides collector numbers."""

import unicodedata
from functools import cache

from draftbot.cards.names import name_key

# German, Spanish, French, Italian, Portuguese, Russian, Japanese, Korean and Chinese.
_BASIC_LANDS = {
    "Plains": "Ebene Llanura Plaine Pianura Planície Равнина 平地 들 평원 平原",
    "Island": "Insel Isla Île Isola Ilha Остров 島 섬 海岛 海島",
    "Swamp": "Sumpf Pantano Marais Palude Pântano Болото 沼 늪 沼泽 沼澤",
    "Mountain": "Gebirge Montaña Montagne Montagna Montanha Гора 山 산 山脉 山脈",
    "Forest": "Wald Bosque Forêt Foresta Floresta Лес 森 숲 树林 樹林",
}
DECK_HEADINGS = ("mazo", "mazzo", "baralho", "колода", "デッキ", "덱", "套牌")
SIDEBOARD_HEADINGS = (
    "banquillo", "réserve", "reserva", "riserva", "сайдборд", "дополнительная колода",
    "サイドボード", "사이드보드", "备牌", "備牌",
)  # fmt: skip
COMPANION_HEADINGS = (
    "gefährte", "compañero", "compagnon", "compagno", "companheiro", "спутник", "相棒", "단짝",
)  # fmt: skip
HOW_TO_GET_ENGLISH = "Set Arena's language to English, and export the list again."


@cache
def _english_lands() -> dict[str, str]:
    return {name_key(word): land for land, words in _BASIC_LANDS.items() for word in words.split()}


def english_land(name: str) -> str | None:
    """The basic land that has this name in another language."""
    return _english_lands().get(name_key(name))


def is_foreign(name: str) -> bool:
    """True only where one name is enough to tell."""
    scripts = (unicodedata.name(letter, "") for letter in name if letter.isalpha())
    return bool(english_land(name)) or (
        not name.isascii() and not any("LATIN" in script for script in scripts)
    )
