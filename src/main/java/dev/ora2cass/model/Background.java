package dev.ora2cass.model;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Slow work that can go on beside the caller's. */
public final class Background {
  private static final int MOST_THREADS = 8;

  private Background() {}

  /** A thread of its own inherits the caller's class loader, which the common pool's do not. */
  public static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Thread thread = new Thread(task, "ora2cass-start");
          thread.setDaemon(true);
          thread.start();
        });
  }

  /** Does work that mostly waits, such as requests, for several items at once. */
  public static <T> void forEach(List<T> items, Consumer<T> work) {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    Supplier<Boolean> drain =
        () -> {
          for (T item = left.poll(); item != null; item = left.poll()) {
            work.accept(item);
          }
          return true;
        };
    if (items.size() == 1) {
      items.forEach(work);
      return;
    }
    await(
        CompletableFuture.allOf(
            Stream.generate(() -> start(drain))
                .limit(Math.min(MOST_THREADS, items.size()))
                .toArray(CompletableFuture<?>[]::new)));
  }

  /** The result, or the {@link Failure} that the work ended in. */
  public static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    }
  }
}
