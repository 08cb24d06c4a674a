package dev.slipway.cli.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/**
 * A command that keeps a log and ends in findings, never in a stack trace. Extend this one if its
 * output is a file or another program's, and {@link ReportingCommand} otherwise.
 */
public abstract class SlipwayCommand {
  private static final int FAILED = 1;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private @Nullable Invocation invocation;
  private @Nullable CommandLine commandLine;

  /** Does the work and returns the exit code. To fail, add an error or throw a {@link Failure}. */
  protected abstract int execute(Report report) throws IOException, InterruptedException;

  protected final Invocation invocation() {
    return requireNonNull(invocation);
  }

  protected Map<String, String> environment() {
    return invocation().environment();
  }

  /** To throw for arguments that parse, yet make no sense. */
  protected final ParameterException wrongUsage(String message) {
    return new ParameterException(requireNonNull(commandLine), message);
  }

  /** Whether it runs until it is stopped, and so logs to standard output and not to a file. */
  protected boolean isService() {
    return false;
  }

  /** Whether standard output is to be the report as one JSON object. */
  protected boolean wantsJson() {
    return false;
  }

  final int invoke(Invocation invocation, CommandLine commandLine) {
    this.invocation = invocation;
    this.commandLine = commandLine;
    String name = commandLine.getCommandSpec().qualifiedName();
    Report report = new Report(invocation, wantsJson());
    try (RunLog log =
        isService()
            ? RunLog.onStandardOutput()
            : RunLog.open(invocation.home().resolve("logs"), name, report::add)) {
      log.file().ifPresent(report::loggedTo);
      int code = FAILED;
      try {
        code = execute(report);
      } catch (ParameterException e) {
        throw e;
      } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
        log.failure(e);
        Causes.of(e, name).forEach(report::add);
      }
      log.findings(report.findings());

      report.finish();
      return code == 0 && report.failed() ? FAILED : code;
    }
  }
}
