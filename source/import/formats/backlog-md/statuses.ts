// A board names its own statuses. Those that are no common word are understood by their place in its list.
import { parseLane } from '../../../model/requests/spelling.ts';
import { type Standing, standingOf, statusKey } from '../../reading/statuses.ts';

/** `isTold` means that the lane says all that the status does, so it needs no label. */
export type StatusReader = (status: string) => { standing: Standing | undefined; isTold: boolean };

export function statusReader(statuses: string[], defaultStatus: string): StatusReader {
  const standings = new Map(statuses.map((status) => [statusKey(status), standingOf(status)]));
  /** Gives the status a standing that no other has, unless its word means something else. */
  const assume = (status: string | undefined, standing: Standing): void => {
    if (status === undefined || [...standings.values()].includes(standing)) return;
    const known = standings.get(statusKey(status)) ?? standingOf(status);
    if (known === undefined || known === 'backlog') standings.set(statusKey(status), standing);
  };
  assume(defaultStatus, 'todo');
  assume(statuses[0], 'todo');
  assume(statuses.at(-1), 'done');
  if (statuses.length === 3) assume(statuses[1], 'doing');

  return (status) => {
    const configured = standings.get(statusKey(status));
    const standing = configured ?? standingOf(status);
    const isLane = standing === 'todo' || standing === 'doing' || standing === 'done';
    const isOnlyOne = [...standings.values()].filter((each) => each === standing).length === 1;
    const isTold = parseLane(status) !== undefined || (isLane && configured !== undefined && isOnlyOne);
    return { standing, isTold: isTold || statusKey(status) === 'draft' };
  };
}
