package dev.ora2cass.history;

import java.io.Serializable;
import java.util.Optional;

/**
 * The record of one finished slice or token scan: a summary, and the rejects in numbered parts.
 *
 * @param run the write time that names the run
 */
public record Checkpoint(String table, long run, int task) implements Serializable {
  /** The summary is part 0. It is saved last, so that its parts are there if it is. */
  public void save(RecordStore store, int part, String text) {
    store.put(key(part), text, Resumption.KEPT);
  }

  public Optional<String> read(RecordStore store, int part) {
    return Optional.ofNullable(store.get(key(part)));
  }

  private RecordStore.Key key(int part) {
    return new RecordStore.Key(table, "checkpoint " + run + " " + task + " " + part);
  }
}
