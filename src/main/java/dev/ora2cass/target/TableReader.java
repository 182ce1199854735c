package dev.ora2cass.target;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Cql;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a table back as tuples, in Cassandra's order, a few megabytes at a time. */
public final class TableReader {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MOST_PER_PAGE = 5000;
  private static final int KEYS_AT_ONCE = 64;

  private final Cluster cluster;
  private final Table table;
  private final Unfold unfold;
  private final String select;
  private final LongSupplier clock;

  /** The query for a key, by its number of values. */
  private final Map<Integer, String> byKey = new HashMap<>();

  /** Pages are counted in rows, so they start small and grow to fit the rows that are seen. */
  private int pageSize = 8;

  private long largestRow = 1;
  private long largestPage = 1;

  /** A page, the size that it was asked for in, and Cassandra's clock when it came. */
  private record Page(AsyncResultSet rows, int size, long time) {}

  public TableReader(Cluster cluster, Table table, Unfold.Detail detail) {
    this.cluster = cluster;
    this.table = table;
    this.unfold = new Unfold(table, detail, cluster.detailsEntries());
    this.select = "SELECT " + String.join(", ", unfold.selectors()) + " FROM " + table.cqlName();
    this.clock = detail == Unfold.Detail.VALUES ? () -> 0 : cluster.clock();
  }

  /** Reads a token range, at the caller's pace. A reader serves one cursor at a time. */
  public Cursor<Tuple> open(TokenRange range) {
    String partitioner =
        cluster
            .session()
            .getMetadata()
            .getTokenMap()
            .map(ring -> ring.getPartitionerName())
            .orElse("another partitioner");
    if (!partitioner.endsWith("Murmur3Partitioner")) {
      throw Failure.stopped(
          "Cannot scan "
              + table.cqlName()
              + ": that needs the Murmur3Partitioner, and the cluster has "
              + partitioner
              + ".");
    }
    String token = "token(" + Cql.names(table.partitionKey()) + ")";
    BoundStatement query =
        cluster.bind(
            select + " WHERE " + token + " >= ? AND " + token + " <= ?",
            List.of(CqlType.BIGINT.encode(range.first()), CqlType.BIGINT.encode(range.last())));
    return open(query.setRoutingToken(new Murmur3Token(range.last())));
  }

  /** Reads the rows under a partition key, which the first clustering values may follow. */
  public Cursor<Tuple> open(List<ByteBuffer> key) {
    return open(under(key));
  }

  /** Opens each key in turn, with several requests under way at once. */
  void readAll(List<List<ByteBuffer>> keys, ObjIntConsumer<Cursor<Tuple>> out) {
    Queue<Pages> asked = new ArrayDeque<>();
    for (int done = 0; done < keys.size(); done++) {
      // Requests that leave together share a packet. Large rows are asked for a few at a time.
      long room =
          Math.max(2, Math.min(KEYS_AT_ONCE, Math.min(2L * done, 8L * PAGE_BYTES / largestPage)));
      for (boolean refill = asked.size() <= room / 2;
          refill && asked.size() < room && done + asked.size() < keys.size(); ) {
        asked.add(new Pages(under(keys.get(done + asked.size()))));
      }
      unfold.reset();
      out.accept(new Cursor<>(asked.remove()::next), done);
    }
  }

  private BoundStatement under(List<ByteBuffer> key) {
    return cluster.bind(
        byKey.computeIfAbsent(
            key.size(),
            size -> select + " WHERE " + Cql.equalities(table.primaryKey().subList(0, size))),
        key);
  }

  private Cursor<Tuple> open(BoundStatement query) {
    unfold.reset();
    return new Cursor<>(new Pages(query)::next);
  }

  /** One query's tuples. The next page is on its way while this one is used. */
  private final class Pages {
    private final BoundStatement query;
    private final Queue<Tuple> ready = new ArrayDeque<>();
    private Iterator<Row> rows = Collections.emptyIterator();
    private long readAt;
    private @Nullable CompletableFuture<Page> coming;

    Pages(BoundStatement query) {
      this.query = query;
      coming = request(null);
    }

    @Nullable Tuple next() {
      while (ready.isEmpty()) {
        if (rows.hasNext()) {
          unfold.accept(rows.next()::getBytesUnsafe, readAt, ready::add);
        } else if (coming != null) {
          turn(coming);
        } else {
          return null;
        }
      }
      return ready.remove();
    }

    private void turn(CompletableFuture<Page> awaited) {
      try {
        Page page = awaited.join();
        AsyncResultSet result = page.rows();
        long bytes = Math.max(1, result.getExecutionInfo().getResponseSizeInBytes());
        largestPage = Math.max(largestPage, bytes);
        if (result.remaining() > 0) {
          largestRow = Math.max(Math.max(1, bytes / result.remaining()), largestRow / 2);
          pageSize =
              (int)
                  Math.max(
                      1,
                      Math.min(Math.min(MOST_PER_PAGE, 8L * page.size()), PAGE_BYTES / largestRow));
        }
        coming = result.hasMorePages() ? request(result.getExecutionInfo().getPagingState()) : null;
        rows = result.currentPage().iterator();
        readAt = page.time();
      } catch (CompletionException e) {
        throw Retries.failure("read " + table.cqlName(), e);
      }
    }

    /** A page that fails is asked for again, each time with fewer rows. */
    private CompletableFuture<Page> request(@Nullable ByteBuffer pagingState) {
      AtomicInteger size = new AtomicInteger(pageSize);
      return Retries.async(
              () -> fetch(pagingState, size.getAndUpdate(last -> Math.max(1, last / 8))))
          .toCompletableFuture();
    }

    /** Fewer rows have fewer tombstones between them, so that failure is final only for one row. */
    private CompletionStage<Page> fetch(@Nullable ByteBuffer pagingState, int size) {
      return cluster
          .session()
          .executeAsync(query.setPagingState(pagingState).setPageSize(size))
          .thenApply(result -> new Page(result, size, clock.getAsLong()))
          .exceptionallyCompose(
              error ->
                  size > 1 && Retries.metTombstones(error)
                      ? fetch(pagingState, Math.max(1, size / 8))
                      : CompletableFuture.failedStage(error));
    }
  }
}
