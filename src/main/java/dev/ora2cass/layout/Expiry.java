package dev.ora2cass.layout;

import dev.ora2cass.model.Column;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a row's expiry among its cells, and holds real TTLs against it. */
public final class Expiry {
  /** How much sooner a cell may expire: an application rounds its TTLs, by a clock of its own. */
  public static final long MOST_EARLY_MILLIS = Duration.ofSeconds(5).toMillis();

  /** How much later: a TTL starts when its write arrives, which can be after minutes of retries. */
  public static final long MOST_LATE_MILLIS = Duration.ofMinutes(3).toMillis();

  private final int cell;

  Expiry(Table table, List<Column> columns) {
    cell = table.expiresAt() == null ? -1 : Column.names(columns).indexOf(table.expiresAt());
  }

  long of(Tuple row) {
    return cell < 0 ? Tuple.NEVER : at(row.cell(cell));
  }

  long of(@Nullable ByteBuffer[] cells) {
    return cell < 0 ? Tuple.NEVER : at(cells[cell]);
  }

  /** When a cell that was read at {@code now} expires, given what CQL's TTL() says of it. */
  static long real(@Nullable ByteBuffer ttl, long now) {
    return ttl == null ? Tuple.NEVER : now + 1000L * ttl.getInt(ttl.position());
  }

  static boolean agrees(long expected, long real) {
    if (expected == Tuple.NEVER || real == Tuple.NEVER) {
      return expected == real;
    }
    return real >= expected - MOST_EARLY_MILLIS && real - MOST_LATE_MILLIS <= expected;
  }

  /** A tuple with a real expiry that is not the one expected. */
  static Tuple instead(Tuple tuple, long real) {
    return real == Tuple.NEVER ? tuple.expiring(real) : tuple.withStrayTtl(real);
  }

  private static long at(@Nullable ByteBuffer millis) {
    return millis == null || !millis.hasRemaining()
        ? Tuple.NEVER
        : millis.getLong(millis.position());
  }
}
