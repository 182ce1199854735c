package dev.ora2cass.history;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.target.WritePermit;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A run's right to write to the tables whose records name it. The run keeps changing one heartbeat
 * record. Another run may delete that once it has stood still for a whole term, and then take the
 * tables. A write is sent only within seconds of a heartbeat, so never after that.
 */
public final class Lease implements WritePermit, AutoCloseable {
  private static final Duration TERM = Duration.ofSeconds(10);
  private static final Duration HEARTBEAT = TERM.dividedBy(5);

  /** The rest of the term is for requests that are under way to land. */
  private static final Duration VALID = TERM.multipliedBy(7).dividedBy(10);

  /** Workers in the launcher's own process share its heartbeat. */
  private static final Map<UUID, Lease> OPEN = new ConcurrentHashMap<>();

  /** A run, and how people can find it. */
  public record Holder(UUID id, String description) implements Serializable {
    public static Holder ofThisProcess(String command) {
      return new Holder(
          UUID.randomUUID(),
          "'%s', process %s of %s on %s, begun at %s"
              .formatted(
                  command,
                  ProcessHandle.current().pid(),
                  System.getProperty("user.name"),
                  host(),
                  Instant.now().truncatedTo(ChronoUnit.SECONDS)));
    }

    private static String host() {
      try {
        return InetAddress.getLocalHost().getHostName();
      } catch (UnknownHostException e) {
        return "a host with no name";
      }
    }

    private RecordStore.Key heartbeat() {
      return new RecordStore.Key(PipelineFile.RUNS_TABLE, "lease " + id);
    }
  }

  private final RecordStore store;
  private final LeaseClock clock;
  private final Holder holder;
  private final Set<Holder> ended = new HashSet<>();
  private volatile long validUntil;
  private volatile boolean closed;

  private Lease(RecordStore store, LeaseClock clock, Holder holder) {
    this.store = store;
    this.clock = clock;
    this.holder = holder;
    this.validUntil = clock.nanos();
  }

  /** Starts a run's heartbeat. It holds no table until {@link TableHistory#acquire}. */
  public static Lease open(RecordStore store, LeaseClock clock, Holder holder) {
    Lease lease = new Lease(store, clock, holder);
    long began = clock.nanos();
    store.exchange(holder.heartbeat(), null, UUID.randomUUID().toString());
    lease.validUntil = began + VALID.toNanos();
    clock.repeat(HEARTBEAT, lease::beat);
    OPEN.put(holder.id(), lease);
    return lease;
  }

  /** A worker's share in a lease. In another process, it beats only when it has to write. */
  public static WritePermit permit(RecordStore store, Holder holder) {
    return Objects.requireNonNullElseGet(
        OPEN.get(holder.id()), () -> new Lease(store, LeaseClock.SYSTEM, holder));
  }

  public Holder holder() {
    return holder;
  }

  @Override
  public boolean isValid() {
    return !closed && clock.nanos() - validUntil < 0;
  }

  @Override
  public synchronized void renew() {
    while (!isValid()) {
      if (!beat()) {
        throw new Failure(
            Failure.Kind.LEASED,
            "This run could not renew its lease in time, and another has taken it over.");
      }
    }
  }

  private boolean beat() {
    long began = clock.nanos();
    boolean held = !closed && store.replace(holder.heartbeat(), UUID.randomUUID().toString());
    if (held) {
      validUntil = began + VALID.toNanos();
    }
    return held;
  }

  /** Returns once another run is sure to write no more. Throws if it shows that it is alive. */
  void outwait(Holder other, String table, Progress progress) {
    synchronized (ended) {
      if (!ended.contains(other) && !hasEnded(other, table, progress)) {
        throw held(table, other);
      }
      ended.add(other);
    }
  }

  private boolean hasEnded(Holder other, String table, Progress progress) {
    RecordStore.Key key = other.heartbeat();
    // No heartbeat is empty, so this only reads, but unlike a plain read it cannot be stale.
    String first = store.exchange(key, "", null);
    if (first == null) {
      return true;
    }
    progress.say("Waiting up to " + TERM.toSeconds() + " s for the lease on " + table + ".");
    long since = clock.nanos();
    while (clock.nanos() - since < TERM.toNanos()) {
      clock.sleep(HEARTBEAT.dividedBy(4));
      String now = store.exchange(key, "", null);
      if (!first.equals(now)) {
        return now == null;
      }
    }
    return store.exchange(key, first, null) == null;
  }

  static Failure held(String table, @Nullable Holder other) {
    return new Failure(
        Failure.Kind.LEASED,
        "Cannot work on %s: it is, or has just been, held by %s. Run again when that has ended."
            .formatted(table, other == null ? "another run" : other.description()));
  }

  /** If the heartbeat cannot be removed, the next run waits a term. */
  @Override
  public void close() {
    closed = true;
    OPEN.remove(holder.id());
    store.tryRemove(holder.heartbeat());
  }
}
