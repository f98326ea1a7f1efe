import { FileFault } from '../../format/frontmatter/fault.ts';
import { withCommas } from '../../text/numbers.ts';
import type { SourceTask } from '../source.ts';

/** A range lets each line name every task, which would take time by the square of the plan's length. */
const MOST_REFERENCES = 200_000;

const spelling = (label: string): string => label.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');

/** Finds a plan's tasks by the labels that its text uses for them, such as `T007` or `2.1`. */
export class Numbering {
  readonly tasks: SourceTask[] = [];
  private readonly positions = new Map<string, number>();
  private readonly places = new Map<SourceTask, number>();
  private references = 0;

  /** Of two tasks with one label, it means the first. */
  add(task: SourceTask, labels: string[]): void {
    for (const label of labels.map(spelling))
      if (!this.positions.has(label)) this.positions.set(label, this.tasks.length);
    this.places.set(task, this.tasks.length);
    this.tasks.push(task);
  }

  isBefore(first: SourceTask, second: SourceTask): boolean {
    return (this.places.get(first) ?? 0) < (this.places.get(second) ?? 0);
  }

  positionOf(label: string): number | undefined {
    return this.positions.get(spelling(label));
  }

  /** The tasks from `first` to `last`, or undefined if the plan has no such task. */
  range(first: string, last: string = first): SourceTask[] | undefined {
    const [start, end] = [this.positionOf(first), this.positionOf(last)];
    return start === undefined ? undefined : this.tasks.slice(start, Math.max(start, end ?? start) + 1);
  }

  /** Records what the plan states on that line. */
  require(task: SourceTask, dependencies: SourceTask[], line: number): void {
    this.references += dependencies.length;
    if (this.references > MOST_REFERENCES) {
      throw new FileFault(`The plan states more dependencies than the limit of ${withCommas(MOST_REFERENCES)}.`, line);
    }
    for (const dependency of dependencies) if (dependency !== task) task.dependsOn.push(dependency.id);
  }
}
