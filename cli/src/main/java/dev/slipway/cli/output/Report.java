package dev.slipway.cli.output;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a command has to say. Give each fact both ways, as a {@link #line} and as a {@link #field}:
 * standard output gets the one that was asked for. Safe for many threads.
 */
public sealed class Report permits Strand {
  private final Invocation invocation;
  private final boolean json;
  private final Screen screen;
  private final ObjectNode fields = Json.object();
  private final List<Finding> findings = new ArrayList<>();
  private final List<Runnable> reviews = new ArrayList<>();
  private @Nullable Plans plans;
  private @Nullable Path log;
  private @Nullable String closing;
  private int shown;
  private boolean finishedEarly;

  Report(Invocation invocation, boolean json) {
    this.invocation = invocation;
    this.json = json;
    screen = new Screen(invocation.err(), invocation.terminalColumns());
  }

  /** For a part of the whole, with findings and fields of its own. */
  Report(Report whole) {
    invocation = whole.invocation;
    json = whole.json;
    screen = whole.screen;
  }

  final Screen screen() {
    return screen;
  }

  /** The same at each call. */
  public synchronized Plans plans() {
    if (plans == null) {
      plans = new Plans(this);
    }
    return plans;
  }

  /** Findings are printed together at the end. An error makes the command fail. */
  public synchronized void add(Finding finding) {
    if (!findings.contains(finding)) {
      findings.add(finding);
    }
  }

  /** A field of the JSON output: a record, list, map, tree or scalar. */
  public synchronized void field(String name, Object value) {
    fields.set(name, Json.tree(value));
  }

  /** A line of the text output. */
  public void line(String text) {
    if (!json) {
      invocation.out().println(Text.harmless(text));
    }
  }

  /** A line of the text output that follows the findings. */
  public synchronized void closingLine(String text) {
    closing = text;
  }

  /** Aligned columns in the text output. */
  public void table(List<String> headings, List<List<String>> rows) {
    Text.table(headings, rows).forEach(this::line);
  }

  /** A line on standard error about work under way, whatever the format. */
  public void note(String text) {
    LoggerFactory.getLogger(Report.class).info("{}", text);
    screen.print(text);
  }

  /**
   * A line that people must see before they are asked: a {@link #line} in text, else a {@link
   * #note}.
   */
  public void tell(String text) {
    if (json) {
      note(text);
    } else {
      line(text);
    }
  }

  /** A text that is the command's whole output, byte for byte; in JSON, a field. */
  public void verbatim(String name, String text) {
    field(name, text);
    if (!json) {
      invocation.out().print(text);
    }
  }

  /** Prints the findings so far on standard error, ahead of long work or a question. */
  public synchronized void showFindings() {
    findings
        .subList(shown, findings.size())
        .forEach(finding -> screen.print(FindingFormat.text(finding)));
    shown = findings.size();
  }

  /** Asks on standard error. Anything but a yes is a no, and so is the end of the input. */
  public boolean ask(String question) {
    invocation.err().print(question + " [yes/no] ");
    invocation.err().flush();
    StringBuilder answer = new StringBuilder();
    try {
      // Unbuffered, so that the answer to a later question is left for that.
      for (int next = invocation.in().read(); next != '\n'; next = invocation.in().read()) {
        if (next < 0) {
          invocation.err().println();
          break;
        }
        answer.append((char) next);
      }
    } catch (IOException _) {
      return false;
    }
    return answer.toString().strip().matches("(?i)y(es)?");
  }

  /** Shows one run of a plan on standard error, whatever the format. */
  public Progress progress() {
    return new PlanProgress(screen);
  }

  /** Runs once the command is done, before the findings are printed. It may add to them. */
  public synchronized void atEnd(Runnable review) {
    reviews.add(review);
  }

  public synchronized List<Finding> findings() {
    return List.copyOf(findings);
  }

  public synchronized boolean failed() {
    return findings.stream().anyMatch(Finding::isError);
  }

  synchronized void loggedTo(Path file) {
    log = file;
  }

  /** Prints the report now, for a command that then runs until it is stopped. */
  public synchronized void finishEarly() {
    finish();
    finishedEarly = true;
    shown = findings.size();
  }

  synchronized void finish() {
    if (finishedEarly) {
      showFindings();
      return;
    }
    reviews.forEach(Runnable::run);
    screen.show(List.of());
    if (json) {
      fields.putArray("findings").addAll(findings.stream().map(FindingFormat::json).toList());
      if (log != null) {
        fields.put("log", log.toString());
      }
      invocation.out().println(Text.harmlessJson(Json.pretty(fields)));
    } else {
      showFindings();
      if (closing != null) {
        line(closing);
      }
      if (failed() && log != null) {
        screen.print("The full log is " + log);
      }
    }
  }
}
