package dev.slipway.hosts.preflight;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.ssh.Shell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One attempt to connect from a host.
 *
 * @param port 0 to only look up the name
 */
record Knock(String host, int port) {
  private static final Script SCRIPT = Script.named("knock.sh");

  /** Long enough for two lost packets, and for the kernel to give up on ARP. */
  private static final int PATIENCE_SECONDS = 4;

  private static final int AT_ONCE = 200;

  /** What came back: "open", "silent", or the system's words for the error. */
  record Answer(String text) {
    boolean isOpen() {
      return text.equals("open");
    }

    /** A refusal comes from the target itself, so it proves the way. */
    boolean arrived() {
      return isOpen() || text.equals("Connection refused");
    }

    @Override
    public String toString() {
      return text.equals("silent") ? "no answer in " + PATIENCE_SECONDS + " s" : text;
    }
  }

  static Map<Knock, Answer> all(Shell shell, List<Knock> knocks) throws InterruptedException {
    Map<Knock, Answer> answers = new HashMap<>();
    for (int start = 0; start < knocks.size(); start += AT_ONCE) {
      List<Knock> batch = knocks.subList(start, Math.min(knocks.size(), start + AT_ONCE));
      List<String> arguments = new ArrayList<>(List.of(String.valueOf(PATIENCE_SECONDS)));
      batch.forEach(knock -> arguments.add(knock.host + (knock.port == 0 ? "" : "/" + knock.port)));
      List<String> lines =
          SCRIPT.run(shell, arguments, Duration.ofSeconds(60)).out().lines().toList();
      for (int i = 0; i < batch.size(); i++) {
        answers.put(batch.get(i), new Answer(i < lines.size() ? lines.get(i) : "could not try"));
      }
    }
    return answers;
  }

  @Override
  public String toString() {
    return port == 0 ? host : Addresses.withPort(host, port);
  }
}
