package dev.slipway.hosts.preflight;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.core.text.Resources;
import dev.slipway.ssh.Shell;
import java.time.Duration;
import java.util.List;

/** A shell script that lies beside this package's classes. */
record Script(String text) {
  static Script named(String name) {
    return new Script(Resources.text(Script.class, name));
  }

  /** The arguments stay data, and are on no command line. */
  Shell.Result run(Shell shell, List<String> arguments, Duration timeout)
      throws InterruptedException {
    return shell.run("set -- " + Sh.words(arguments) + "\n" + text, timeout);
  }
}
