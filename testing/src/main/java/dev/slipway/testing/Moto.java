package dev.slipway.testing;

import static org.awaitility.Awaitility.await;

import dev.slipway.local.Launch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * A fresh, empty account on the one moto server of this test JVM. Only the names of buckets are
 * shared between accounts, as on AWS. No image is registered.
 */
public final class Moto {
  public static final String REGION = "us-east-1";

  static final OkHttpClient HTTP =
      new OkHttpClient.Builder()
          .proxy(Proxy.NO_PROXY)
          .followRedirects(false)
          .readTimeout(Duration.ofMinutes(4))
          .build();

  private static final Pattern LISTENING = Pattern.compile("Running on (http://127.0.0.1:\\d+)");
  private static final AtomicLong ACCOUNTS = new AtomicLong(100_000_000_000L);
  private static @Nullable URI server;

  private final URI endpoint;
  private final String id = String.valueOf(ACCOUNTS.incrementAndGet());
  private final String login;

  private Moto(URI endpoint) throws IOException {
    this.endpoint = endpoint;
    this.login = assumeRole();
  }

  /** Without moto on the PATH the test is aborted and says so, and under {@code CI} it fails. */
  public static Moto account() {
    try {
      return new Moto(server());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The account's twelve digits, which also make a bucket's name unique. */
  public String id() {
    return id;
  }

  public URI endpoint() {
    return endpoint;
  }

  /** Sends every call to this account, and none to a metadata service or through a proxy. */
  public Map<String, String> environment() {
    return environment(endpoint);
  }

  Map<String, String> environment(URI through) {
    return Map.of(
        "AWS_ENDPOINT_URL",
        through.toString(),
        "AWS_REGION",
        REGION,
        "AWS_ACCESS_KEY_ID",
        element("AccessKeyId"),
        "AWS_SECRET_ACCESS_KEY",
        element("SecretAccessKey"),
        "AWS_SESSION_TOKEN",
        element("SessionToken"),
        "AWS_CONFIG_FILE",
        "/dev/null",
        "AWS_SHARED_CREDENTIALS_FILE",
        "/dev/null",
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** How many of each type of resource it holds in {@link #REGION}, by Terraform's names. */
  public Map<String, Integer> holdings() {
    return new CloudHoldings(endpoint, element("AccessKeyId")).counts();
  }

  /** What has been added, or taken, since these {@link #holdings}. */
  public Map<String, Integer> holdingsSince(Map<String, Integer> before) {
    Map<String, Integer> change = holdings();
    before.forEach((type, count) -> change.merge(type, -count, Integer::sum));
    change.values().removeIf(count -> count == 0);
    return change;
  }

  private String element(String name) {
    return login.replaceAll("(?s).*<%s>(.*)</%1$s>.*".formatted(name), "$1");
  }

  /** moto opens an account for whoever assumes a role in it. */
  private String assumeRole() throws IOException {
    Request request =
        new Request.Builder()
            .url(endpoint.toString())
            .header(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=test/20200101/us-east-1/sts/aws4_request")
            .post(
                new FormBody.Builder()
                    .add("Action", "AssumeRole")
                    .add("Version", "2011-06-15")
                    .add("RoleArn", "arn:aws:iam::" + id + ":role/operator")
                    .add("RoleSessionName", "test")
                    .build())
            .build();
    try (Response response = HTTP.newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("moto opened no account: " + response.body().string());
      }
      return response.body().string();
    }
  }

  private static synchronized URI server() throws IOException {
    if (server == null) {
      server = start(program());
    }
    return server;
  }

  private static Path program() {
    String missing = "there is no moto_server on the PATH";
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .map(folder -> Path.of(folder, "moto_server").toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(
            () -> {
              if (System.getenv("CI") != null) {
                throw new IllegalStateException(missing);
              }
              return Assumptions.abort(missing);
            });
  }

  private static URI start(Path program) throws IOException {
    Path folder = Tether.temporaryFolder();
    Launch launch =
        new Launch(
            "moto",
            List.of(program.toString(), "-H", "127.0.0.1", "-p", "0"),
            Map.of(
                "PATH",
                program.getParent() + ":/usr/bin:/bin",
                "HOME",
                folder.toString(),
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "MOTO_EC2_LOAD_DEFAULT_AMIS",
                "false"),
            folder.resolve("moto.log"));
    Process process = Tether.start(launch);
    await()
        .alias("moto listens")
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(4))
        .until(() -> !process.isAlive() || address(launch).isPresent());
    return address(launch)
        .orElseThrow(
            () -> new IOException("moto ended:\n" + String.join("\n", launch.lastLines())));
  }

  private static Optional<URI> address(Launch launch) {
    return LISTENING
        .matcher(String.join("\n", launch.lastLines()))
        .results()
        .map(found -> URI.create(found.group(1)))
        .findFirst();
  }
}
