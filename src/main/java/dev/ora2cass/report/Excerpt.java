package dev.ora2cass.report;

import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Reject;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The few differences and rejects that people are shown, in words and in bounded memory. */
final class Excerpt {
  private static final int MOST_REASONS = 20;
  private static final int REASON_LENGTH = 1000;

  /** The sorts of difference, gravest first. Each has its own share, so that none hides another. */
  enum Sort {
    CONFLICT,
    CHANGED,
    MISSING,
    EXTRA,
    NEWER,
    SETTLED
  }

  /** One difference. {@code cells} is empty for a row that is all key. */
  record Row(
      Sort sort, String label, String key, boolean inSource, boolean inTarget, List<Cell> cells) {}

  /** One column of a difference. A side that lacks the row has no value. */
  record Cell(String column, @Nullable String source, @Nullable String target) {}

  /** The rows that were rejected for one reason. */
  static final class Reason {
    final String text;
    final List<String> examples = new ArrayList<>();
    long rows;

    private Reason(String text) {
      this.text = Words.visible(Words.cut(text, REASON_LENGTH));
    }

    String count() {
      return Words.count(rows, "row");
    }
  }

  private Excerpt() {}

  static List<Row> differences(TableResult result, int perSort) {
    Map<Sort, List<Row>> first = new EnumMap<>(Sort.class);
    if (Figures.differences(result) > 0) {
      result
          .differences()
          .forEach(
              difference -> {
                List<Row> rows = first.computeIfAbsent(sort(difference), sort -> new ArrayList<>());
                if (rows.size() < perSort) {
                  rows.add(row(result.table(), difference));
                }
              });
    }
    return first.values().stream().flatMap(List::stream).toList();
  }

  private static Sort sort(Difference difference) {
    return switch (difference.standing()) {
      case CONFLICT -> Sort.CONFLICT;
      case NEWER -> Sort.NEWER;
      case SETTLED -> Sort.SETTLED;
      case PLAIN, IN_DOUBT -> Sort.valueOf(difference.kind().name());
    };
  }

  private static Row row(Table table, Difference difference) {
    DiffLine line = new DiffLine(table, difference);
    Map<String, @Nullable Object> source = line.source();
    Map<String, @Nullable Object> target = line.target();
    Set<String> columns = new LinkedHashSet<>(source == null ? Set.of() : source.keySet());
    columns.addAll(target == null ? Set.of() : target.keySet());
    String standing =
        switch (difference.standing()) {
          case PLAIN -> "";
          case CONFLICT, IN_DOUBT -> ", conflict";
          case NEWER -> ", still differs";
          case SETTLED -> ", now equal";
        };
    return new Row(
        sort(difference),
        difference.kind().key() + standing,
        Words.pairs(line.key()),
        source != null,
        target != null,
        columns.stream()
            .map(
                column ->
                    new Cell(
                        Words.visible(column),
                        value(column, source, target),
                        value(column, target, source)))
            .toList());
  }

  private static @Nullable String value(
      String column,
      @Nullable Map<String, @Nullable Object> side,
      @Nullable Map<String, @Nullable Object> other) {
    return side == null
        ? null
        : Words.value(side.get(column), other == null ? null : other.get(column));
  }

  /** The commonest reason first. Those past the first twenty are counted as one. */
  static List<Reason> rejects(TableResult result, int examples) {
    Map<String, Reason> reasons = new LinkedHashMap<>();
    result.rejects().forEach(reject -> add(reject, reasons, examples));
    return reasons.values().stream()
        .sorted(Comparator.comparingLong(reason -> -reason.rows))
        .toList();
  }

  private static void add(Reject reject, Map<String, Reason> reasons, int examples) {
    boolean fits = reasons.size() < MOST_REASONS || reasons.containsKey(reject.reason());
    Reason reason =
        reasons.computeIfAbsent(
            fits ? reject.reason() : "Other reasons, which rejects.jsonl gives.", Reason::new);
    if (reason.rows++ < examples) {
      reason.examples.add(Words.pairs(reject.values()));
    }
  }
}
