package dev.slipway.hosts.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.way.Way;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.ssh.Shell;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Reaches the API servers through their hosts, as the administrator of each host's admin.conf. So
 * it needs no record of the cluster, whoever built it. The key stays in memory.
 */
public record ApiAccess(Site site) {
  static final String EXHIBIT = "api-servers";

  private static final Duration PATIENCE = Duration.ofSeconds(6);
  private static final Duration SCRIPT_TIMEOUT = Duration.ofSeconds(30);

  /** Reads evidence from an API server. */
  @FunctionalInterface
  public interface Reader {
    Evidence read(KubeClient client) throws InterruptedException;
  }

  /** How an API server stands. */
  public enum State {
    READY,
    NOT_READY,
    SILENT,
    /** There was no way in, which says nothing of the server. */
    UNKNOWN
  }

  /** One host's answer. */
  public record Answer(String host, State state, String words) {}

  /** The exhibit. */
  public record Answers(List<Answer> servers) {}

  private record Knock(Answer answer, @Nullable Endpoint endpoint) {}

  /** Reads evidence by a way of the user's own. */
  @FunctionalInterface
  public interface Source {
    Evidence read() throws InterruptedException;
  }

  /** Asks the API server of each connected host how it is, and reads from one that is ready. */
  public Evidence gather(Reader reader) throws InterruptedException {
    return read(knockAll(), reader);
  }

  /**
   * Reads from the source instead, unless the hosts show that no server serves: its failure would
   * then only be one more symptom.
   */
  public Evidence gatherFrom(Source source) throws InterruptedException {
    Collection<Knock> knocks = knockAll();
    List<Answer> answers = knocks.stream().map(Knock::answer).toList();
    boolean down =
        !knocks.isEmpty()
            && knocks.stream()
                .allMatch(
                    knock -> knock.endpoint() == null && knock.answer().state() != State.UNKNOWN);
    return down
        ? read(knocks, _ -> source.read())
        : source.read().withExhibit(EXHIBIT, new Answers(answers));
  }

  private Collection<Knock> knockAll() throws InterruptedException {
    List<Host> hosts =
        site.inventory().spec().hostsIn(Role.CONTROL_PLANE).stream()
            .filter(host -> site.shells().containsKey(host.name()))
            .toList();
    return Together.each(hosts, this::knock).orFail().values();
  }

  private static Evidence read(Collection<Knock> knocks, Reader reader)
      throws InterruptedException {
    List<Answer> answers = knocks.stream().map(Knock::answer).toList();
    String why =
        answers.isEmpty()
            ? "no control plane can be reached"
            : "the API server on " + answers.getFirst().host() + " " + answers.getFirst().words();
    for (Knock knock : knocks) {
      if (knock.endpoint() != null) {
        try (KubeClient client = new KubeClient(knock.endpoint())) {
          return reader.read(client).withExhibit(EXHIBIT, new Answers(answers));
        } catch (ApiException e) {
          why = e.getMessage();
        }
      }
    }
    return Evidence.at(Instant.now())
        .withExhibit(EXHIBIT, new Answers(answers))
        .withGaps(
            List.of(
                new Evidence.Gap(
                    "the cluster's objects",
                    why,
                    "Mend what the hosts show and look again, or add --kubeconfig.")));
  }

  private Knock knock(Host host) throws InterruptedException {
    Endpoint endpoint;
    try {
      endpoint = endpoint(host);
    } catch (Failure | IllegalArgumentException | JacksonException unusable) {
      // A parser's message might quote the key.
      String why =
          unusable instanceof Failure failure
              ? failure.findings().getFirst().code()
              : "no usable /etc/kubernetes/admin.conf";
      return new Knock(
          new Answer(host.name(), State.UNKNOWN, "could not be asked (" + why + ")"), null);
    }
    try (KubeClient client = new KubeClient(endpoint)) {
      client.bytes(Call.get("/readyz").within(PATIENCE));
      return new Knock(new Answer(host.name(), State.READY, "is ready"), endpoint);
    } catch (ApiException e) {
      List<String> checks = Way.failedChecks(e);
      // A few checks fail on a server that can still be read, but etcd is not among them.
      boolean readable =
          !checks.isEmpty() && checks.stream().noneMatch(check -> check.startsWith("etcd"));
      return new Knock(answer(host.name(), e, checks), readable ? endpoint : null);
    }
  }

  private static Answer answer(String host, ApiException e, List<String> checks) {
    if (e.status() == 401 || e.status() == 403) {
      return new Answer(host, State.UNKNOWN, "refuses the login in /etc/kubernetes/admin.conf");
    }
    if (e.unreachable()) {
      boolean tls =
          Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
              .anyMatch(CertificateException.class::isInstance);
      return new Answer(
          host, State.SILENT, tls ? "shows a certificate that is not valid" : "does not answer");
    }
    return new Answer(
        host,
        State.NOT_READY,
        "is not ready" + (checks.isEmpty() ? "" : ": it fails " + Prose.list(checks)));
  }

  private Endpoint endpoint(Host host) throws InterruptedException {
    Shell shell = site.shell(host.name());
    String text = shell.run("head -c 100000 /etc/kubernetes/admin.conf", SCRIPT_TIMEOUT).out();
    Identity admin =
        new Identity(field(text, "client-certificate-data"), field(text, "client-key-data"));
    // Both throw for a file that is torn.
    Pem.certificates(admin.certificatePem());
    Pem.privateKey(admin.keyPem());
    String authority = field(text, "certificate-authority-data");
    Pem.certificates(authority);
    InetSocketAddress tunnel = shell.forward(host.address(), ApiEndpoint.SERVER_PORT);
    String url =
        "https://" + Addresses.withPort(tunnel.getAddress().getHostAddress(), tunnel.getPort());
    return new Endpoint(
        url,
        authority,
        Credentials.certificate(admin),
        false,
        KnownCluster.SERVER_NAME,
        "",
        Map.of());
  }

  private static String field(String kubeconfig, String name) {
    Matcher value = Pattern.compile(name + ": *([\\w+/=]+)").matcher(kubeconfig);
    return value.find() ? new String(Base64.getDecoder().decode(value.group(1)), UTF_8) : "";
  }
}
