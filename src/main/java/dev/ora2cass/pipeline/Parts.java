package dev.ora2cass.pipeline;

import dev.ora2cass.model.Frames;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The files that one attempt at a task writes. Their names are its own, so attempts never mix. */
public final class Parts implements AutoCloseable {
  private final Storage work;
  private final Outcome outcome;
  private final Map<String, Frames.Out> open = new HashMap<>();

  public Parts(Storage work, Outcome outcome) {
    this.work = work;
    this.outcome = outcome;
  }

  public void add(String role, byte[] frame) {
    open.computeIfAbsent(
            role,
            unused -> {
              String name = UUID.randomUUID().toString();
              outcome.files(role).add(name);
              return new Frames.Out(work.create(name));
            })
        .add(frame);
  }

  @Override
  public void close() {
    open.values().forEach(Frames.Out::close);
  }
}
