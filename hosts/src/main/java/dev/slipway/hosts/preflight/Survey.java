package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.ssh.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads a host's facts, with one script. */
public final class Survey {
  private static final Script SCRIPT = Script.named("survey.sh");
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private Survey() {}

  /**
   * Changes nothing on the host.
   *
   * @throws Failure if the host is lost or the script is cut short
   */
  public static HostFacts read(Shell shell, ClusterSpec spec) throws InterruptedException {
    List<String> folders = Storage.of(spec).all();
    List<String> arguments = new ArrayList<>(List.of(spec.etcd().dataDir()));
    arguments.addAll(folders);
    Instant asked = Instant.now();
    Shell.Result result = SCRIPT.run(shell, arguments, TIMEOUT);
    Instant answered = Instant.now();
    SurveyText text = new SurveyText(result.out());
    if (!text.has("complete")) {
      throw new Failure(
          Finding.error(
                  "survey-failed",
                  "preflight",
                  "The script that reads a host ended early, with status " + result.exit() + ".",
                  "Make sure that the host runs Linux and bash 4.2 or newer.")
              .withEvidence(result.err().lines().limit(5).toList()));
    }
    return new SurveyParser(text).facts(folders, asked, answered);
  }
}
