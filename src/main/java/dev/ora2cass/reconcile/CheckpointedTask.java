package dev.ora2cass.reconcile;

import dev.ora2cass.history.Checkpoint;
import dev.ora2cass.model.Json;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;

/** A task whose outcome is recorded once its writes are acknowledged, for {@code --resume}. */
record CheckpointedTask(Task task, Checkpoint checkpoint, boolean resumed) implements Task {
  private static final int PART_BYTES = 1 << 18;

  /** An engine may give a task to a second worker after the first has recorded it. */
  @Override
  public Outcome run(TaskContext context) {
    try {
      Optional<Outcome> done = resumed || context.isRetry() ? restore(context) : Optional.empty();
      return done.isPresent() ? done.get() : save(task.run(context), context);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Outcome save(Outcome outcome, TaskContext context) throws IOException {
    if (outcome.failure().isPresent()) {
      return outcome;
    }
    int parts = 0;
    for (String file : outcome.files(Outcome.REJECTS)) {
      try (InputStream in = context.work().open(file)) {
        for (byte[] part = in.readNBytes(PART_BYTES);
            part.length > 0;
            part = in.readNBytes(PART_BYTES)) {
          checkpoint.save(context.records(), ++parts, Base64.getEncoder().encodeToString(part));
        }
      }
    }
    checkpoint.save(context.records(), 0, Json.write(outcome.save(parts)));
    return outcome;
  }

  private Optional<Outcome> restore(TaskContext context) throws IOException {
    Outcome.Saved saved =
        checkpoint
            .read(context.records(), 0)
            .map(json -> Json.read(json, Outcome.Saved.class))
            .orElse(null);
    if (saved == null || saved.parts() == 0) {
      return Optional.ofNullable(saved).map(Outcome::restore);
    }
    Outcome outcome = Outcome.restore(saved);
    outcome.files(Outcome.REJECTS).add(UUID.randomUUID().toString());
    try (OutputStream out = context.work().create(outcome.files(Outcome.REJECTS).get(0))) {
      for (int part = 1; part <= saved.parts(); part++) {
        Optional<String> text = checkpoint.read(context.records(), part);
        if (text.isEmpty()) {
          return Optional.empty();
        }
        out.write(Base64.getDecoder().decode(text.get()));
      }
    }
    return Optional.of(outcome);
  }
}
