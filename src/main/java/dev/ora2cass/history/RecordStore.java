package dev.ora2cass.history;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Texts by key. A key is changed either by {@link #put} alone, or by the atomic methods alone. */
public interface RecordStore {
  /** Each is a partition of its own, so none grows with the data. */
  record Key(String table, String kind) {}

  /** One that does not exist yet can be read, and holds nothing. */
  boolean exists();

  @Nullable String get(Key key);

  /** A {@code life} of zero is for good. */
  void put(Key key, String text, Duration life);

  /**
   * Atomically replaces {@code expected} by {@code next}, where null is no text.
   *
   * @return what the key holds afterwards
   */
  @Nullable String exchange(Key key, @Nullable String expected, @Nullable String next);

  /** Atomically replaces any text, and returns false if there is none. */
  boolean replace(Key key, String next);

  /** Tries briefly to remove a text, atomically. */
  void tryRemove(Key key);

  /** The {@code migrate} runs that format 1 recorded for a table, oldest first. */
  List<FormatOne.Run> formatOneRuns(String table);
}
