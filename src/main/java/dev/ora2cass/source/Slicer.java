package dev.ora2cass.source;

import dev.ora2cass.config.Limits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts a table's rows into even slices, from a sample of the table that its key comes from. */
public final class Slicer {
  private static final long ROWS_PER_SLICE = 250_000;
  private static final long FEWEST_ROWS_PER_SLICE = 10_000;

  /** Under limits.rows-per-second, how long a slice may take: well within Oracle's undo. */
  private static final long SECONDS_PER_SLICE = 120;

  private static final int MOST_SLICES = 20_000;
  private static final long SAMPLE_ROWS = 20_000;

  /** Such a query could pick other rows each time it runs, so it runs once. */
  private static final Pattern PICKS_ROWS =
      Pattern.compile(
          "(?i)\\b(rownum|limit|offset|fetch\\s+(first|next)|row_number|ntile|distinct\\s+on|sample|tablesample|random|dbms_random|sys_guid|gen_random_uuid|nextval|sysdate|systimestamp|current_date|current_timestamp|localtimestamp|now)\\b");

  private Slicer() {}

  static boolean picksRows(String query) {
    return PICKS_ROWS.matcher(query).find();
  }

  /** For a run on chosen keys, whose user is asked to index them. */
  public static Slicing byKey(Source source, Extract extract) {
    return whole(extract, source.dialect(), 0, Slicing.Lookup.INDEXED);
  }

  private static Slicing whole(Extract extract, Dialect dialect, long rows, Slicing.Lookup lookup) {
    return new Slicing(
        List.of(Slice.WHOLE),
        rows,
        extract.isFaithful(0, dialect) ? lookup : Slicing.Lookup.FILTERED,
        false);
  }

  /** {@code weight} is how many rows Cassandra gets for each one read. */
  public static Slicing slice(Source source, Extract extract, Limits limits, int weight) {
    Dialect dialect = source.dialect();
    return source.at(
        Snapshot.NOW,
        connection -> {
          try {
            return slice(connection, dialect, extract, limits, weight);
          } catch (SQLException e) {
            if (dialect.isTransient(e)) {
              throw e;
            }
            // A table that cannot be sampled can still be read.
            return whole(extract, dialect, 0, Slicing.Lookup.SCANNED);
          }
        });
  }

  private static Slicing slice(
      Connection connection, Dialect dialect, Extract extract, Limits limits, int weight)
      throws SQLException {
    SourceColumn key = extract.sliceKey().from();
    String query = extract.main().sql();
    long estimate = dialect.estimateRows(connection, query);
    boolean divisible =
        extract.isFaithful(0, dialect)
            && extract.queries().stream().noneMatch(each -> picksRows(each.sql()));
    Optional<Dialect.Origin> found =
        divisible ? dialect.origin(connection, query, key) : Optional.empty();
    if (found.isEmpty()) {
      return whole(extract, dialect, estimate, Slicing.Lookup.SCANNED);
    }
    Dialect.Origin origin = found.get();
    long work = Math.max(estimate, origin.rows()) * weight;
    int connections = limits.sourceConnections();
    long pace = Math.min(ROWS_PER_SLICE, limits.rowsPerSecond() / connections) + 1;
    // An index batches its copies within a slice, so it gains from larger ones.
    long most = Math.min(ROWS_PER_SLICE * Math.min(weight, 4), pace * SECONDS_PER_SLICE);
    long fewest = Math.min(FEWEST_ROWS_PER_SLICE, most / 2);
    // Without an index, each slice costs the source a full scan.
    long even = origin.indexed() ? (work / most / connections + 1) * connections : connections;
    int count = (int) Math.min(Math.min(even, MOST_SLICES), work / fewest);
    List<String> bounds = count < 2 ? List.of() : bounds(connection, dialect, origin, key, count);
    boolean plainKey = true;
    for (Conversion later :
        extract.main().conversions().subList(1, extract.table().partitionKey().size())) {
      plainKey = plainKey && dialect.origin(connection, query, later.from()).isPresent();
    }
    return new Slicing(
            List.of(),
            estimate > 0 ? estimate : origin.rows(),
            origin.indexed() ? Slicing.Lookup.INDEXED : Slicing.Lookup.SCANNED,
            plainKey)
        .between(bounds);
  }

  /** Bounds out of order would make slices overlap, so the source sorts them and confirms it. */
  private static List<String> bounds(
      Connection connection, Dialect dialect, Dialect.Origin origin, SourceColumn key, int count)
      throws SQLException {
    List<String> values =
        sample(connection, dialect, origin, key, Math.max(SAMPLE_ROWS, 20L * count));
    if (values.isEmpty()) {
      return List.of();
    }
    List<String> bounds =
        IntStream.range(1, count)
            .mapToObj(i -> values.get((int) ((long) i * values.size() / count)))
            .distinct()
            .toList();
    List<Object> bound =
        bounds.stream().map(text -> dialect.bindable(key, key.type().parse(text))).toList();
    return dialect.ascend(connection, key, bound) ? bounds : List.of();
  }

  /** About {@code wanted} keys in order. A table far larger than its estimate gives few more. */
  private static List<String> sample(
      Connection connection, Dialect dialect, Dialect.Origin origin, SourceColumn key, long wanted)
      throws SQLException {
    String sample =
        origin.rows() <= wanted
            ? ""
            : dialect.sample(
                BigDecimal.valueOf(100 * wanted)
                    .divide(BigDecimal.valueOf(origin.rows()), 6, RoundingMode.UP)
                    .min(BigDecimal.valueOf(99)));
    String sql =
        "SELECT %1$s FROM %3$s %4$s WHERE %2$s IS NOT NULL ORDER BY %2$s"
            .formatted(
                dialect.select(origin.column(), key), origin.column(), origin.table(), sample);
    List<String> values = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(1000);
      try (ResultSet rows = statement.executeQuery()) {
        long step = 1;
        for (long row = 0; rows.next(); row++) {
          if (row % step == 0) {
            bound(rows, dialect, key).ifPresent(values::add);
          }
          if (values.size() == 2 * wanted) {
            values = everyOther(values);
            step *= 2;
          }
        }
      }
    }
    return values;
  }

  private static List<String> everyOther(List<String> values) {
    return new ArrayList<>(
        IntStream.range(0, values.size() / 2).mapToObj(i -> values.get(2 * i)).toList());
  }

  private static Optional<String> bound(ResultSet row, Dialect dialect, SourceColumn key)
      throws SQLException {
    try {
      return Optional.ofNullable(dialect.read(row, 1, key))
          .filter(dialect::canBind)
          .map(SourceType::text);
    } catch (SQLException e) {
      if (dialect.isBadValue(e)) {
        return Optional.empty();
      }
      throw e;
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
