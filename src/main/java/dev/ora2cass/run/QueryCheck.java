package dev.ora2cass.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.ora2cass.config.Name;
import dev.ora2cass.config.QuerySpec;
import dev.ora2cass.model.Answer;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.source.Conversion;
import dev.ora2cass.source.Probe;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.Source;
import dev.ora2cass.source.SourceColumn;
import dev.ora2cass.target.Select;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one of a mapping's queries on the source and its CQL on the target, and compares them. */
final class QueryCheck {
  /** A longer answer is not compared. The comparison of the table has covered its rows. */
  private static final int MOST_ROWS = 200_000;

  /** The value for a row limit that is a bind. */
  private static final int BOUND_LIMIT = 3;

  private final QuerySpec spec;
  private final Planner.Planned plan;
  private final Source source;
  private final Select select;
  private final List<Column> columns;
  private final int limit;

  private QueryCheck(QuerySpec spec, Planner.Planned plan, Connections connections) {
    this.spec = spec;
    this.plan = plan;
    source = connections.source();
    select = new Select(connections.cluster(), spec.cqlOn(plan.layout().stored().cqlName()));
    columns = select.columns();
    String rows = spec.limit();
    limit =
        rows == null
            ? Integer.MAX_VALUE
            : rows.matches("\\d{1,9}") ? Integer.parseInt(rows) : BOUND_LIMIT;
  }

  /** Refuses a query that names a column which the mapping lacks. */
  static void checkNames(Planner.Planned plan) {
    for (QuerySpec spec : plan.mapping().queries()) {
      spec.binds().values().forEach(name -> BindSamples.conversion(plan.extract().main(), name));
      Optional.ofNullable(spec.forEach())
          .ifPresent(name -> BindSamples.conversion(plan.extract().main(), name));
    }
  }

  static List<Answer> all(
      Planner.Planned plan, Connections connections, Snapshot snapshot, Progress progress) {
    Probe probe = new Probe(connections.source(), snapshot);
    BindSamples samples = new BindSamples(probe, plan.extract().main());
    List<Answer> answers = new ArrayList<>();
    for (QuerySpec spec : plan.mapping().queries()) {
      progress.say("Checking the query " + spec.name().text());
      try {
        answers.add(new QueryCheck(spec, plan, connections).run(probe, samples));
      } catch (Failure e) {
        answers.add(new Answer(spec.name().text(), 0, 0, e.getMessage()));
      }
    }
    return answers;
  }

  private Answer run(Probe probe, BindSamples samples) {
    Name each = spec.forEach();
    List<Object> buckets = each == null ? List.of() : samples.values(each, spec.descending());
    int same = 0;
    long rows = 0;
    for (Map<String, Object> binds : samples.of(spec)) {
      List<AnswerRow> expected = askSource(probe, binds);
      if (expected.size() > MOST_ROWS) {
        continue;
      }
      Optional<String> difference =
          AnswerRow.difference(expected, askTarget(binds, buckets), limit);
      // The application may have written to both sides since the snapshot.
      if (difference.isPresent() && !isSameNow(binds, buckets)) {
        return new Answer(spec.name().text(), same, rows, describe(binds) + difference.get());
      }
      same++;
      rows += Math.min(limit, expected.size());
    }
    return new Answer(spec.name().text(), same, rows, null);
  }

  private boolean isSameNow(Map<String, Object> binds, List<Object> buckets) {
    List<AnswerRow> expected = askSource(new Probe(source, Snapshot.NOW), binds);
    return AnswerRow.difference(expected, askTarget(binds, buckets), limit).isEmpty();
  }

  private String describe(Map<String, Object> binds) {
    return binds.isEmpty()
        ? "With no binds, "
        : binds.keySet().stream()
            .map(
                bind ->
                    ":" + bind + " = " + conversion(bind).to().type().literal(stored(bind, binds)))
            .collect(joining(", ", "For ", ", "));
  }

  private Conversion conversion(String bind) {
    Name column = requireNonNull(spec.binds().getOrDefault(bind, spec.forEach()));
    return BindSamples.conversion(plan.extract().main(), column);
  }

  private ByteBuffer stored(String bind, Map<String, Object> binds) {
    if (!binds.containsKey(bind)) {
      return CqlType.INT.encode(limit);
    }
    Conversion conversion = conversion(bind);
    return conversion
        .to()
        .type()
        .asPartitionKey(requireNonNull(Probe.convert(conversion, binds.get(bind))));
  }

  private List<AnswerRow> askTarget(Map<String, Object> binds, List<Object> buckets) {
    Name each = spec.forEach();
    if (each == null) {
      return askTarget(binds, MOST_ROWS + 1);
    }
    List<AnswerRow> rows = new ArrayList<>();
    Map<String, Object> inBucket = new HashMap<>(binds);
    int most = Math.min(limit, MOST_ROWS + 1);
    for (int i = 0; i < buckets.size() && rows.size() < most; i++) {
      inBucket.put(each.text(), buckets.get(i));
      rows.addAll(askTarget(inBucket, most - rows.size()));
    }
    return rows;
  }

  private List<AnswerRow> askTarget(Map<String, Object> binds, int most) {
    return select.rows(
        QuerySpec.bindsOf(spec.cql().text()).stream().map(bind -> stored(bind, binds)).toList(),
        most,
        cells -> AnswerRow.of(columns, cells, 0));
  }

  private List<AnswerRow> askSource(Probe probe, Map<String, Object> binds) {
    String sql = spec.sql().text();
    return probe.read(
        QuerySpec.replaceBinds(sql, bind -> probe.marker(conversion(bind).from())),
        QuerySpec.bindsOf(sql).stream()
            .map(bind -> probe.bindable(conversion(bind).from(), requireNonNull(binds.get(bind))))
            .toList(),
        this::read);
  }

  /** The rows up to the limit, and those that tie with the last of them. */
  private List<AnswerRow> read(Probe.Rows rows) throws SQLException {
    List<Conversion> conversions = conversions(rows.columns());
    int[] sortedBy = sortedBy(rows.columns());
    boolean noTies = sortedBy.length == 0 && spec.isOrdered();
    List<AnswerRow> answer = new ArrayList<>();
    @Nullable Object[] previous = {};
    int rank = 0;
    for (List<@Nullable Object> row = rows.next();
        row != null && answer.size() <= MOST_ROWS;
        row = rows.next()) {
      @Nullable Object[] key = new Object[sortedBy.length];
      for (int i = 0; i < key.length; i++) {
        key[i] = comparable(row.get(sortedBy[i]));
      }
      if (noTies || !Arrays.deepEquals(key, previous)) {
        if (answer.size() >= limit) {
          break;
        }
        rank++;
      }
      previous = key;
      List<@Nullable ByteBuffer> cells = new ArrayList<>();
      for (int i = 0; i < conversions.size(); i++) {
        cells.add(Probe.convert(conversions.get(i), row.get(i)));
      }
      answer.add(AnswerRow.of(columns, cells, rank));
    }
    return answer;
  }

  /** Values that sort as equals are equal. */
  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    }
    return value instanceof OffsetDateTime time ? time.toInstant() : value;
  }

  /** The SQL's columns are the CQL's, in order, then any that it returns only to be sorted by. */
  private List<Conversion> conversions(List<SourceColumn> returned) {
    List<String> sortedBy = Name.texts(spec.sortedBy());
    if (returned.size() < columns.size()
        || !returned.stream()
            .skip(columns.size())
            .allMatch(more -> sortedBy.contains(more.name()))) {
      throw spec.cql()
          .place()
          .mistake(
              "the SQL returns "
                  + returned.size()
                  + " columns and the CQL "
                  + columns.size()
                  + ". List the same ones, in the same order.");
    }
    return IntStream.range(0, columns.size())
        .mapToObj(i -> conversion(returned.get(i), columns.get(i)))
        .toList();
  }

  private Conversion conversion(SourceColumn from, Column to) {
    boolean truncate = Name.texts(plan.mapping().truncateToMillis()).contains(Name.fold(to.name()));
    Conversion conversion =
        new Conversion(from, to, false, false, truncate, source.settings().timeZone());
    if (!Conversion.choices(from.type()).contains(to.type())
        || (conversion.needsZone() && conversion.zone() == null)) {
      throw spec.cql()
          .place()
          .mistake(
              "the SQL's "
                  + from.name()
                  + " cannot be compared with the CQL's "
                  + to.name()
                  + ". List the same columns, in the same order.");
    }
    return conversion;
  }

  private int[] sortedBy(List<SourceColumn> returned) {
    List<String> names = returned.stream().map(SourceColumn::name).toList();
    for (Name name : spec.sortedBy()) {
      if (!names.contains(name.text())) {
        throw name.place()
            .mistake(
                "the SQL returns no '" + name.text() + "'. " + Name.suggest(name.text(), names));
      }
    }
    return Name.texts(spec.sortedBy()).stream().mapToInt(names::indexOf).toArray();
  }
}
