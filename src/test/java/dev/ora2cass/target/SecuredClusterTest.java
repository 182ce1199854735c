package dev.ora2cass.target;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.config.TargetSettings;
import dev.ora2cass.demo.CassandraNode;
import dev.ora2cass.demo.NodeOptions;
import dev.ora2cass.testing.Database;
import dev.ora2cass.testing.Migration;
import dev.ora2cass.testing.SharedCassandra;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that wants TLS, a client's certificate, a password and permissions. */
class SecuredClusterTest {
  private static final String PASSWORD = "Hunter2#'x";
  private static final String STORE_PASSWORD = "Hunter3store";

  @TempDir static Path keys;
  private static CassandraNode node;
  private static CqlSession admin;

  @BeforeAll
  static void start() throws Exception {
    identity("node", "SAN=ip:127.0.0.1,dns:localhost");
    identity("client", "SAN=dns:client.invalid");
    node =
        CassandraNode.start(
                NodeOptions.DEFAULT
                    .with("authenticator", "PasswordAuthenticator")
                    .with("authorizer", "CassandraAuthorizer")
                    .with("permissions_validity", "0ms")
                    .with(
                        "client_encryption_options",
                        Map.of(
                            "enabled",
                            true,
                            "optional",
                            false,
                            "require_client_auth",
                            true,
                            "keystore",
                            keys.resolve("node.p12").toString(),
                            "keystore_password",
                            STORE_PASSWORD,
                            "truststore",
                            keys.resolve("client.p12").toString(),
                            "truststore_password",
                            STORE_PASSWORD))
                    .withJvmFlags(
                        "-Dcassandra.superuser_setup_delay_ms=0",
                        "-Dcassandra.auth_bcrypt_gensalt_log2_rounds=4"))
            .awaitReady();
    admin =
        Failsafe.with(
                RetryPolicy.builder().withMaxAttempts(50).withDelay(Duration.ofMillis(200)).build())
            .get(
                () ->
                    SharedCassandra.sessionBuilder(node)
                        .withSslContext(settings(migration("cassandra")).tls().context())
                        .withAuthCredentials("cassandra", "cassandra")
                        .build());
  }

  /** Writes NAME.p12 with a key, and NAME.pem with its certificate. */
  private static void identity(String name, String extension) throws Exception {
    Path store = keys.resolve(name + ".p12");
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    command.addAll(
        List.of(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            name,
            "-dname",
            "CN=" + name,
            "-ext",
            extension));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    byte[] certificate =
        KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray())
            .getCertificate(name)
            .getEncoded();
    Files.writeString(
        keys.resolve(name + ".pem"),
        "-----BEGIN CERTIFICATE-----\r\n"
            + Base64.getMimeEncoder().encodeToString(certificate)
            + "\r\n-----END CERTIFICATE-----\r\n");
  }

  @AfterAll
  static void stop() {
    admin.close();
    node.close();
  }

  private static String tls(String trusted, String more) {
    return "{ca: '%s', key-store: '%s', key-store-password: %s%s}"
        .formatted(
            keys.resolve(trusted + ".pem"), keys.resolve("client.p12"), STORE_PASSWORD, more);
  }

  private static Migration migration(String role) {
    Database source = Database.h2().execute("CREATE TABLE t (id INT); INSERT INTO t VALUES (7)");
    return new Migration(source, "{table: t, from: t, partition-key: id}")
        .set("target", "hosts", node.hostAndPort())
        .set("target", "user", role)
        .set("target", "password", "${PASSWORD}")
        .set("target", "tls", tls("node", ""))
        .variable("PASSWORD", PASSWORD)
        .variable("ORA2CASS_DEBUG", "1");
  }

  private static TargetSettings settings(Migration migration) {
    return PipelineFile.read(migration.pipeline(), Map.of("PASSWORD", PASSWORD)).target();
  }

  private static Migration newRole(String role) {
    admin.execute("CREATE ROLE " + role + " WITH LOGIN = true AND PASSWORD = 'Hunter2#''x'");
    return migration(role);
  }

  private static List<String> grant(Migration migration) {
    List<String> grants =
        migration
            .run("check")
            .exits(2)
            .out()
            .lines()
            .filter(line -> line.startsWith("GRANT"))
            .toList();
    grants.forEach(admin::execute);
    migration.run("check").exits(0);
    return grants;
  }

  @Test
  void theGrantsThatCheckPrintsAreEnoughAndNoPasswordIsShown() throws Exception {
    Migration first = newRole("loader");
    assertThat(first.migrate().exits(3).err()).contains("Run 'check'");
    assertThat(grant(first)).containsExactly("GRANT CREATE ON ALL KEYSPACES TO 'loader';");

    Migration.Result result = first.migrate().exits(0);

    assertThat(admin.execute("SELECT id FROM " + first.keyspace() + ".t").one().getInt(0))
        .isEqualTo(7);
    assertThat(result.printed()).doesNotContain("Hunter");
    try (Stream<Path> files = Files.list(result.reports())) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain("Hunter"));
    }

    Migration second = newRole("successor").set("target", "keyspace", first.keyspace());
    assertThat(grant(second))
        .hasSize(4)
        .contains("GRANT MODIFY ON TABLE " + first.keyspace() + ".t TO 'successor';");
    second.migrate().exits(0);
  }

  @Test
  void aSuperuserNeedsNoGrants() {
    migration("cassandra").variable("PASSWORD", "cassandra").run("check").exits(0);
  }

  @Test
  void aWorkerNeedsNoCopyOfTheFiles() throws Exception {
    Migration migration = newRole("worker");
    Path copy = Files.copy(keys.resolve("node.pem"), keys.resolve("gone.pem"));
    TargetSettings shipped =
        SerializationUtils.clone(settings(migration.set("target", "tls", tls("gone", ""))));
    Files.delete(copy);

    try (Cluster cluster = Cluster.connect(shipped, "none")) {
      assertThat(cluster.readClock()).isPositive();
    }
    assertThat(shipped.toString()).doesNotContain("Hunter");
  }

  @Test
  void eachRefusalNamesTheSettingToMend() {
    assertThat(migration("nobody").migrate().exits(3).err())
        .contains("Check 'user' and 'password'")
        .doesNotContain("Hunter");
    assertThat(migration("nobody").set("target", "tls", tls("client", "")).migrate().exits(3).err())
        .contains("as 'ca' under 'tls'");
    assertThat(migration("nobody").set("target", "tls", null).migrate().exits(3).err())
        .contains("needs 'tls'");
  }

  @Test
  void aTrustedCertificateForAnotherHostIsRefused() throws Exception {
    Migration migration = migration("nobody").set("target", "tls", tls("client", ""));
    try (ServerSocket other =
        settings(migration)
            .tls()
            .context()
            .getServerSocketFactory()
            .createServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      new Thread(
              new FutureTask<>(
                  () -> {
                    try (Socket client = other.accept()) {
                      return client.getInputStream().read();
                    }
                  }))
          .start();

      assertThat(
              migration
                  .set("target", "hosts", "127.0.0.1:" + other.getLocalPort())
                  .migrate()
                  .exits(3)
                  .err())
          .contains("Name the hosts as their certificates do");
    }
  }
}
