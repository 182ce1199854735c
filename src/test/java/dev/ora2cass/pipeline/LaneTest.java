package dev.ora2cass.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Failure;
import dev.ora2cass.source.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a lane does when an engine moves it from one worker to another. */
class LaneTest {
  private static final String STAGE = "stage";

  private final List<String> ran = new ArrayList<>();
  private Job job;

  @BeforeEach
  void openJob(@TempDir Path folder) throws IOException {
    PipelineFile pipeline =
        PipelineFile.read(
            Files.writeString(folder.resolve("p.yaml"), "target: {hosts: [127.0.0.1]}"), Map.of());
    Folder work = Job.workFolder(Folder.of("file://" + folder));
    job = new Job(null, Snapshot.NOW, pipeline.target(), "ks", pipeline.limits(), null, work);
    job.open();
  }

  private Task task(String name, Runnable work) {
    return worker -> {
      ran.add(name);
      work.run();
      return new Outcome();
    };
  }

  private Lane lane(Task... tasks) {
    return Lane.deal(job, STAGE, List.of(tasks), 1).get(0);
  }

  private static void shutDown() {
    throw Failure.stopped("Interrupted.", new InterruptedException());
  }

  @Test
  void aWorkerThatShutsDownLeavesTheRestToTheNext() {
    Task first = task("first", () -> {});
    assertThatThrownBy(() -> lane(first, task("cut short", LaneTest::shutDown)).run(rows -> {}))
        .isInstanceOf(Failure.class);
    assertThat(job.stopped()).isEmpty();
    assertThat(Lane.outcome(job, STAGE, 1)).isEmpty();

    lane(first, task("again", () -> {})).run(rows -> {});
    assertThat(ran).containsExactly("first", "cut short", "again");
    assertThat(Lane.outcome(job, STAGE, 1)).isPresent();
  }

  @Test
  void aWorkerThatWasTakenForDeadEndsWithoutAnOutcome() {
    Lane lane =
        lane(
            task("overtaken", () -> new Attempt(lane(worker -> new Outcome()))),
            task("next", () -> {}));
    assertThatThrownBy(() -> lane.run(rows -> {})).isInstanceOf(Attempt.Superseded.class);
    assertThat(ran).containsExactly("overtaken");
    assertThat(Lane.outcome(job, STAGE, 0)).isEmpty();
    assertThat(job.stopped()).isEmpty();
  }

  @Test
  void aWorkerThatCannotSeeTheFolderDoesNothing() {
    job.work().delete();
    assertThatThrownBy(() -> lane(task("any", () -> {})).run(rows -> {}))
        .hasMessageContaining("every worker share");
    assertThat(ran).isEmpty();
    assertThat(Path.of(job.work().path())).doesNotExist();
  }

  @Test
  void aSmallFileIsNeverSeenInPart() throws InterruptedException {
    byte[] bytes = new byte[1 << 20];
    job.work().write("file", bytes);
    Thread writer =
        new Thread(
            () -> {
              for (int i = 0; i < 100; i++) {
                job.work().write("file", bytes);
              }
            });
    writer.start();
    while (writer.isAlive()) {
      assertThat(job.work().read("file").orElseThrow().length).isEqualTo(bytes.length);
    }
    writer.join();
  }
}
