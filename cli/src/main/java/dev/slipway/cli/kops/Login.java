package dev.slipway.cli.kops;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.Endpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options for what goes into the user's kubeconfig. */
final class Login {
  static final int ADMIN_HOURS = 18;

  /** For {@code --admin[=SPAN]}, which must not take the next word: that is the cluster's name. */
  static final class OnlyAttached implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The parser's own type.
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        words.push(ADMIN_HOURS + "h");
      }
      return false;
    }
  }

  @Option(
      names = "--admin",
      arity = "0..1",
      paramLabel = "SPAN",
      preprocessor = OnlyAttached.class,
      description =
          "Add an administrator's certificate, good for " + ADMIN_HOURS + "h or that long.")
  Duration admin = Duration.ZERO;

  @Option(names = "--user", paramLabel = "NAME", description = "Use this user of the kubeconfig.")
  String user = "";

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The file to change; else the first of KUBECONFIG, or ~/.kube/config.")
  String kubeconfig = "";

  /** To call before anything is changed. */
  void check() {
    if (!admin.isZero() && !user.isEmpty()) {
      throw new Failure(
          Finding.error(
              "login-unclear",
              "--user",
              "--admin and --user each choose the credential.",
              "Give one of the two."));
    }
  }

  /** Adds the cluster to the kubeconfig as its current context, and keeps all else in it. */
  void export(Session session, String cluster) throws IOException {
    check();
    UserKubeconfig config = UserKubeconfig.of(session, kubeconfig);
    Endpoint endpoint = session.endpoint(cluster, admin);
    if (config.hasAnother(cluster, endpoint)) {
      session
          .report()
          .tell(
              "The kubeconfig had another cluster named %s. The file as it was is kept in %s."
                  .formatted(cluster, config.copyInto(session.home().resolve("kubeconfigs"))));
    }
    config.add(cluster, endpoint, admin.isZero() ? user : cluster, !admin.isZero());
    session
        .report()
        .tell("The context %s is the current one of %s.".formatted(cluster, config.file()));
    if (!config.hasCredential(cluster)) {
      session.report().tell("For a credential, run: kops export kubeconfig --admin " + cluster);
    }
  }
}
