package dev.ora2cass.read;

import dev.ora2cass.config.Keyspace;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.model.Words;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Cluster;
import dev.ora2cass.target.TableReader;
import dev.ora2cass.target.TokenRange;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pipeline's tables as Cassandra has them. It needs nothing of the source. */
public final class Target implements AutoCloseable {
  private final Cluster cluster;
  private final Catalog catalog;
  private final Progress progress;

  public Target(PipelineFile pipeline, Progress progress) {
    Keyspace keyspace = pipeline.keyspace();
    this.cluster = Cluster.connect(pipeline.target(), keyspace.name());
    this.catalog = new Catalog(cluster, keyspace);
    this.progress = progress;
  }

  String keyspace() {
    return catalog.keyspace();
  }

  public Layout layout(Mapping mapping) {
    return catalog.discover(mapping);
  }

  /** Says which of a table's columns its rows will lack. */
  public void mentionLeftOut(Layout layout) {
    List<String> leftOut = catalog.columnsBeyond(layout.stored());
    if (!leftOut.isEmpty()) {
      progress.say(
          "Left out of "
              + layout.stored().name()
              + ", as unsupported or not in the mapping: "
              + Words.visible(String.join(", ", leftOut))
              + ".");
    }
  }

  /** Every logical tuple of a table, once. */
  public Cursor<Tuple> scan(Layout layout) {
    Cursor<Tuple> copies =
        new TableReader(cluster, layout.stored(), Unfold.Detail.VALUES).open(TokenRange.RING);
    return new Cursor<>(
        () -> {
          while (copies.hasNext()) {
            Tuple copy = copies.next();
            if (layout.isFirstCopy(copy)) {
              return layout.gather(copy);
            }
          }
          return null;
        });
  }

  /** The logical tuples under some keys, each master once and before its details. */
  public Cursor<Tuple> read(Lookup lookup) {
    return new Cursor<>(new Partitions(lookup)::next);
  }

  private final class Partitions {
    private final Layout layout;
    private final Iterator<List<ByteBuffer>> keys;
    private final TableReader reader;
    private Cursor<Tuple> copies = Cursor.over(List.of());
    private @Nullable Tuple last;

    Partitions(Lookup lookup) {
      layout = lookup.layout();
      keys = lookup.keys().iterator();
      reader = new TableReader(cluster, layout.stored(), Unfold.Detail.VALUES);
    }

    @Nullable Tuple next() {
      while (copies.hasNext() || keys.hasNext()) {
        if (!copies.hasNext()) {
          copies = reader.open(keys.next());
        } else if (repeatsStatics(copies.peek())) {
          copies.next();
        } else {
          last = copies.next();
          return layout.gather(last);
        }
      }
      return null;
    }

    /** Each read within a partition starts with its static columns. */
    private boolean repeatsStatics(Tuple copy) {
      return last != null
          && layout.stored().relationOf(copy).level() == Relation.Level.STATIC
          && layout.stored().samePartition(last, copy);
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
