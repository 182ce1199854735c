package dev.ora2cass.history;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a load or a verify records so that another process can go on with it.
 *
 * @param run its write time, which names its checkpoints
 * @param signature of everything that decides what a slice stores
 * @param snapshot null under {@code snapshot: slice}
 * @param bounds the values between the slices
 * @param scans how many token ranges the target is read in
 * @param readsBack whether the load has found that it must compare the table before it ends
 */
public record Resumption(
    long run,
    UUID tableId,
    String signature,
    @Nullable String snapshot,
    List<String> bounds,
    int scans,
    Digest.Scheme scheme,
    boolean readsBack) {
  /** How long checkpoints are kept. */
  public static final Duration KEPT = Duration.ofDays(30);

  /** Whether none of its checkpoints will expire in the week after {@code now}, in microseconds. */
  boolean lasts(long now) {
    return now - run < TimeUnit.MICROSECONDS.convert(KEPT.minusDays(7));
  }
}
