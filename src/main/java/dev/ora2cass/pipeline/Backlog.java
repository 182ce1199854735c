package dev.ora2cass.pipeline;

import dev.ora2cass.model.Frames;
import dev.ora2cass.model.Scratch;
import dev.ora2cass.model.Tuple;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a slow target from holding a query open until the source's undo is gone. Rows pass straight
 * through at first. Once the query is overdue, the rest wait in a temporary file, which fills as
 * fast as the source can give them.
 */
public final class Backlog implements AutoCloseable {
  /** A third of Oracle's default UNDO_RETENTION. */
  public static final Duration PATIENCE = Duration.ofMinutes(5);

  private record Overflow(Scratch file, Frames.Out rows) {}

  private final long opened = System.nanoTime();
  private final long patience;
  private final Consumer<Tuple> out;
  private @Nullable Overflow overflow;

  public Backlog(Duration patience, Consumer<Tuple> out) {
    this.patience = patience.toNanos();
    this.out = out;
  }

  public void add(Tuple row) {
    if (overflow != null) {
      overflow.rows().add(row.toBytes());
      return;
    }
    out.accept(row);
    if (System.nanoTime() - opened > patience) {
      Scratch file = new Scratch();
      overflow = new Overflow(file, file.write());
    }
  }

  /** Passes on the rows that waited. */
  public void finish() {
    if (overflow != null) {
      overflow.rows().close();
      overflow.file().read(Tuple::fromBytes).forEach(out);
    }
  }

  @Override
  public void close() {
    if (overflow != null) {
      overflow.file().close();
    }
  }
}
