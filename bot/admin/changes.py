"""Changing settings while Copydesk runs. Each change is saved, logged with who and when, and can be undone."""

from collections.abc import Iterable
from typing import Any

from bot.config import Config, ConfigError, tags_in, words_in
from bot.config.lists import ARROW, replacements_in
from bot.config.live import LiveConfig
from bot.config.saving import write_setting
from bot.errors import CopydeskError
from bot.review.refilter import refilter_queue
from bot.sending.holds import pause_of
from bot.store import Store, keys
from bot.store.keys import Pause
from bot.store.setting_changes import Setting, SettingChange, count_changes, get_change, latest_changes, log_change
from models.post import Kind

BY_HAND = "config file"  # The actor of a change that was typed into the file.
PAUSE = "paused"  # The pause switch, as the log names it.
GATE = "least_importance"
LISTS = ("never_change", "always_replace", "skip_tags")
MOST_WORDS = 5_000


class CannotChange(CopydeskError):
    pass


def values_of(config: Config) -> dict[Setting, Any]:
    """Every setting that an admin can change. A site's is there only if it has a value of its own."""
    values: dict[Setting, Any] = {Setting(f"kinds.{kind}"): True for kind in Kind}
    for site, section in ((None, config.scoring), *config.scoring.per_site.items()):
        values |= {Setting(name, site): getattr(section, name) for name in (GATE, *LISTS)}
        for group in ("thresholds", "kinds"):
            values |= {Setting(f"{group}.{kind}", site): value for kind, value in getattr(section, group).items()}
    return {setting: value for setting, value in values.items() if value not in (None, [])}


class Admin:
    """Changes settings in one person's name. Each method returns its entry in the log, or None if nothing changed."""

    def __init__(self, settings: LiveConfig, store: Store, actor: str = BY_HAND) -> None:
        self._settings = settings
        self._store = store
        self._actor = actor

    def set(self, setting: Setting, value: float | bool | None, undoes: int | None = None) -> int | None:
        """A site's None makes it follow the general value."""
        with self._store.transaction():
            old = self._values().get(setting)
            return None if value == old else self._save(setting, value, old, value, undoes)

    def edit_list(
        self, setting: Setting, add: Iterable[str] = (), remove: Iterable[str] = (), undoes: int | None = None
    ) -> int | None:
        """Letter case tells two replacements apart, but not two words or tags. A word has one replacement."""
        fold = str if setting.name == "always_replace" else str.casefold
        wanted = {fold(word).partition(ARROW)[0]: word for word in _read_as(setting, add)}
        unwanted = set(map(fold, remove))
        with self._store.transaction():
            words: list[str] = self._values().get(setting, [])
            present = {fold(word).partition(ARROW)[0]: fold(word) for word in words}
            new = {key: word for key, word in wanted.items() if present.get(key) != fold(word)}
            added = list(new.values())
            removed = [word for word in words if fold(word) in unwanted or fold(word).partition(ARROW)[0] in new]
            if added and len(words) + len(added) > MOST_WORDS:
                raise CannotChange(f"A list holds at most {MOST_WORDS:,} entries.")
            if not (added or removed):
                return None
            words = [word for word in words if word not in removed] + added
            return self._save(setting, (words or None) if setting.site else words, removed, added, undoes)

    def pause(self, paused: bool, undoes: int | None = None) -> int | None:
        """The switch is in the database, so it works whatever state the file is in, and binds every process."""
        with self._store.transaction():
            if bool(pause_of(self._store)) == paused:
                return None
            self._store.put(keys.PAUSED, Pause(self._actor, self._store.clock.now()) if paused else None)
            return log_change(self._store, self._actor, Setting(PAUSE), not paused, paused, undoes)

    def undo(self, entry_id: int) -> int | None:
        with self._store.transaction():
            entry = self.entry(entry_id)
            if entry is None or not self.can_undo(entry):
                raise CannotChange("That setting has changed since, so this change can no longer be undone.")
            if entry.setting.name == PAUSE:
                return self.pause(entry.old, entry.id)
            if entry.setting.name in LISTS:
                return self.edit_list(entry.setting, entry.old, entry.new, entry.id)
            return self.set(entry.setting, entry.old, entry.id)

    def can_undo(self, entry: SettingChange) -> bool:
        if entry.undone:
            return False
        if entry.setting.name == PAUSE:
            return bool(pause_of(self._store)) == entry.new
        value = values_of(self._settings.current).get(entry.setting)
        if entry.setting.name in LISTS:
            return bool({*entry.new} & {*(value or ())} or {*entry.old} - {*(value or ())})
        return value == entry.new

    def entry(self, entry_id: int) -> SettingChange | None:
        return get_change(self._store, entry_id)

    def log(self, limit: int, offset: int = 0) -> list[SettingChange]:
        """Newest first."""
        return latest_changes(self._store, limit, offset)

    def count(self) -> int:
        return count_changes(self._store)

    def follow_file(self) -> None:
        """Bring the log and the queue into line with the file."""
        self.note_file()
        refilter_queue(self._settings.current, self._store)

    def note_file(self) -> None:
        """Log what was typed into it."""
        if self._logged_values() != values_of(self._settings.current):
            with self._store.transaction():
                self._values()

    def _values(self) -> dict[Setting, Any]:
        """The settings as they are, once the log has caught up with them. Call it in a transaction."""
        logged, values = self._logged_values(), values_of(self._settings.current)
        for setting in logged | values if logged else ():
            old, new = logged.get(setting), values.get(setting)
            if setting.name in LISTS:
                old, new = sorted({*(old or ())} - {*(new or ())}), sorted({*(new or ())} - {*(old or ())})
            is_new_kind = old is None and not setting.site and setting.name.startswith(("thresholds.", "kinds."))
            if old != new and not is_new_kind:  # An upgrade brought that, and no person.
                log_change(self._store, BY_HAND, setting, old, new)
        self._save_logged_values(values)
        return values

    def _save(self, setting: Setting, value: Any, old: Any, new: Any, undoes: int | None) -> int:
        if self._settings.path is None:
            raise ConfigError("This desk was started without a config file, so it cannot save settings.")
        if self._settings.fault:  # If the file is missing, a new one would drop the team and every other setting.
            raise ConfigError(f"Nothing can be saved until the config file is mended. {self._settings.fault}")
        entry_id = log_change(self._store, self._actor, setting, old, new, undoes)
        scope = ("per_site", setting.site) if setting.site else ()
        before = self._settings.current
        write_setting(self._settings.path, ("scoring", *scope, *setting.name.split(".")), value)
        self._save_logged_values(values_of(self._settings.current))
        refilter_queue(self._settings.current, self._store, before)
        return entry_id

    def _logged_values(self) -> dict[Setting, Any]:
        return {Setting(name, site): value for name, site, value in self._store.get(keys.LOGGED_SETTINGS)}

    def _save_logged_values(self, values: dict[Setting, Any]) -> None:
        self._store.put(keys.LOGGED_SETTINGS, [(*setting, value) for setting, value in values.items()])


def _read_as(setting: Setting, typed: Iterable[str]) -> list[str]:
    try:
        return {"skip_tags": tags_in, "always_replace": replacements_in}.get(setting.name, words_in)(list(typed))
    except ValueError as error:
        raise CannotChange(f"{error}.") from error
