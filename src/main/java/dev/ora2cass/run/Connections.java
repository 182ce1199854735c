package dev.ora2cass.run;

import dev.ora2cass.config.Keyspace;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.config.SourceSettings;
import dev.ora2cass.config.TargetSettings;
import dev.ora2cass.history.CqlRecordStore;
import dev.ora2cass.history.RecordStore;
import dev.ora2cass.model.Background;
import dev.ora2cass.source.Source;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Cluster;
import java.util.concurrent.CompletableFuture;

/** A pipeline's source and target, connected at the same time. */
record Connections(Source source, Cluster cluster, Catalog catalog) implements AutoCloseable {
  static Connections open(PipelineFile pipeline) {
    SourceSettings from = pipeline.source();
    TargetSettings to = pipeline.target();
    Keyspace keyspace = pipeline.keyspace();
    CompletableFuture<Source> source = Background.start(() -> Source.connect(from));
    Cluster cluster;
    try {
      cluster = Cluster.connect(to, keyspace.name());
    } catch (RuntimeException e) {
      source.thenAccept(Source::close).exceptionally(unused -> null).join();
      throw e;
    }
    try {
      return new Connections(Background.await(source), cluster, new Catalog(cluster, keyspace));
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  RecordStore records() {
    return new CqlRecordStore(cluster, catalog.keyspace());
  }

  @Override
  public void close() {
    source.close();
    cluster.close();
  }
}
