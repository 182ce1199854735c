package dev.ora2cass.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.ora2cass.config.Place;
import dev.ora2cass.config.Sql;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Json;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.model.Words;
import dev.ora2cass.reconcile.ChosenPartitions;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.Slicer;
import dev.ora2cass.source.Slicing;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The partitions that {@code --keys} names in one table. */
final class ChosenKeys {
  private final Layout layout;
  private final Table table;
  private final ChosenPartitions out;
  private @Nullable Tuple last;
  private long count;

  private ChosenKeys(Layout layout, ChosenPartitions out) {
    this.out = out;
    this.layout = layout;
    this.table = layout.logical();
  }

  static void read(
      String option,
      Planner.Planned planned,
      Source source,
      Snapshot snapshot,
      ChosenPartitions out,
      Progress progress) {
    Layout layout = planned.layout();
    Table logical = layout.logical();
    if (layout.lookups().stream().noneMatch(logical.partitionKey()::containsAll)) {
      throw Failure.mistake(
          "Cannot use --keys on "
              + logical.name()
              + ": none of its combinations is made of clustering columns alone, so a changed row's"
              + " old copies cannot be found. Add such a combination, or run without --keys.");
    }
    ChosenKeys chosen = new ChosenKeys(layout, out);
    boolean file = option.startsWith("@");
    try (out) {
      if (file) {
        chosen.readDifferences(option.substring(1));
      } else {
        source
            .table(Planner.keys(planned, source, Sql.pasted(option, new Place("--keys", 1))))
            .at(
                snapshot,
                reader -> {
                  chosen.count = 0;
                  reader.read(Slice.WHOLE, chosen::addRow);
                  return chosen;
                });
      }
    }
    boolean findable = Slicer.byKey(source, planned.extract()).lookup() != Slicing.Lookup.FILTERED;
    progress.say(
        "--keys names %s %s of %s.%s"
            .formatted(
                Words.number(chosen.count),
                file ? "difference(s)" : "partition(s)",
                logical.name(),
                findable
                    ? ""
                    : " The source cannot look its key up once it is converted, so all its rows are"
                        + " read to pick them out. Convert the key in the mapping's query."));
  }

  /** The rows of one key come together. */
  private void addRow(Tuple row) {
    if (last == null || count == 0 || !table.samePartition(last, row)) {
      add(row);
    }
    last = row;
  }

  private void add(Tuple row) {
    int parts = table.partitionKey().size();
    if (row.firstNull(0, parts) >= 0
        || (parts == 1 && !layout.regroups() && row.bytes(0, 1) == 0)) {
      throw Failure.mistake(
          "The --keys query returns a key that "
              + table.name()
              + " cannot have: it is NULL or empty, or does not fit its type. Filter it out; a run"
              + " without --keys lists such rows as rejects.");
    }
    out.add(row);
    count++;
  }

  private void readDifferences(String file) {
    try (MappingIterator<JsonNode> lines =
        Json.MAPPER.readerFor(JsonNode.class).readValues(Files.newInputStream(Path.of(file)))) {
      while (lines.hasNext()) {
        JsonNode line = lines.next();
        Place place = new Place(file, lines.getCurrentLocation().getLineNr());
        if (!line.path("table").isTextual()) {
          throw place.mistake("this is no line of a diff.jsonl.");
        }
        if (line.path("table").asText().equals(table.name())) {
          add(key(line, table.partitionKey(), place));
          if (line.path("suspended").asBoolean()) {
            out.suspendDeletes();
          }
          // A copy under a row's old values may be all that is left of them.
          if (layout.regroups() && line.path("source").isNull()) {
            out.addCopy(key(line, layout.stored().primaryKey(), place));
          }
        }
      }
    } catch (NoSuchFileException e) {
      throw Failure.mistake("Cannot read " + file + ": there is no such file.");
    } catch (IOException | RuntimeException e) {
      throw e instanceof Failure failure
          ? failure
          : Failure.mistake("Cannot read " + file + " as a diff.jsonl: " + e.getMessage());
    }
  }

  private Tuple key(JsonNode line, List<Column> columns, Place place) {
    return Tuple.of(
        0,
        columns.stream()
            .map(column -> value(line.path("key").path(column.name()), column, place))
            .toList());
  }

  private ByteBuffer value(JsonNode value, Column column, Place place) {
    return Optional.of(value)
        .filter(node -> node.isValueNode() && !node.isNull())
        .flatMap(node -> column.type().parse(node.asText()))
        .orElseThrow(
            () ->
                place.mistake(
                    "this line has no "
                        + column.name()
                        + " in its key. If "
                        + table.name()
                        + " was empty or lacked many rows, those are not listed: run without"
                        + " --keys."));
  }
}
