package dev.ora2cass.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Sorts any number of items in bounded memory, spilling to the local temporary folder. */
public final class Sorter<T> implements AutoCloseable {
  /** What one holds before it spills. A lane can have several at once. */
  public static final long MEMORY = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 14);

  private static final int MOST_MERGED = 32;

  /** A sorted file. Each merge of runs gives one of the next generation. */
  private record Run(Scratch file, int generation) {}

  /** How items are spilled and read back, and about how much memory each takes. */
  public record Codec<T>(
      Function<T, byte[]> encode, Function<byte[], T> decode, ToLongFunction<T> heapBytes) {}

  private final Comparator<T> order;
  private final Codec<T> codec;
  private final long memory;
  private final List<T> held = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();

  private long heldBytes;
  private boolean inOrder;
  private long largest = 1;

  public Sorter(Comparator<T> order, Codec<T> codec) {
    this(order, codec, MEMORY);
  }

  public Sorter(Comparator<T> order, Codec<T> codec, long memory) {
    this.codec = codec;
    this.order = order;
    this.memory = memory;
  }

  public void add(T item) {
    held.add(item);
    inOrder = false;
    long bytes = codec.heapBytes().applyAsLong(item);
    heldBytes += bytes;
    largest = Math.max(largest, bytes);
    if (heldBytes > memory) {
      held.sort(order);
      spill(Cursor.over(held), 0);
      held.clear();
      heldBytes = 0;
      mergeEqualRuns();
    }
  }

  /** All items so far, in order. It can be called again, which ends the earlier cursor. */
  public Cursor<T> sorted() {
    if (!inOrder) {
      held.sort(order);
      inOrder = true;
    }
    if (runs.isEmpty()) {
      return Cursor.over(held);
    }

    while (runs.size() > width()) {
      mergeLast(Math.min(width(), runs.size() - width() + 1));
    }
    return merge(runs, held);
  }

  /** How many files are merged at once. An item of each is in memory meanwhile. */
  private int width() {
    return (int) Math.max(2, Math.min(MOST_MERGED, memory / largest));
  }

  /** Merging like with like rewrites each item only a few times, however much is sorted. */
  private void mergeEqualRuns() {
    while (runs.size() >= width()
        && runs.get(runs.size() - width()).generation() == runs.get(runs.size() - 1).generation()) {
      mergeLast(width());
    }
  }

  private void mergeLast(int count) {
    List<Run> last = List.copyOf(runs.subList(runs.size() - count, runs.size()));
    spill(merge(last, List.of()), last.get(0).generation() + 1);

    runs.removeAll(last);
    last.forEach(run -> run.file().close());
  }

  private Cursor<T> merge(List<Run> files, List<T> inMemory) {
    PriorityQueue<Cursor<T>> heads =
        new PriorityQueue<>((a, b) -> order.compare(a.peek(), b.peek()));
    Stream.concat(
            files.stream().map(run -> run.file().read(codec.decode())),
            Stream.of(Cursor.over(inMemory)))
        .filter(Cursor::hasNext)
        .forEach(heads::add);
    return new Cursor<>(
        () -> {
          Cursor<T> least = heads.poll();
          if (least == null) {
            return null;
          }
          T next = least.next();
          if (least.hasNext()) {
            heads.add(least);
          }
          return next;
        });
  }

  private void spill(Cursor<T> items, int generation) {
    Scratch file = new Scratch();
    runs.add(new Run(file, generation));
    try (Frames.Out out = file.write()) {
      items.forEach(item -> out.add(codec.encode().apply(item)));
    }
  }

  /** Empties the sorter, which can then be used again. */
  public void clear() {
    largest = 1;
    runs.forEach(run -> run.file().close());
    runs.clear();
    held.clear();
    heldBytes = 0;
  }

  @Override
  public void close() {
    clear();
  }
}
