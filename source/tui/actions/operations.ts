// The operations that the first frame can do without. They bring zod, yaml and conf, so this file is loaded after it.

export { initBoard, listProjects, rememberBoard } from '../../operations/boards/boards.ts';
export { endGuide, shouldOfferGuide, startGuide } from '../../operations/boards/onboarding.ts';
export { readPreferences } from '../../operations/boards/preferences.ts';
export { finishTicked } from '../../operations/change.ts';
export { releaseTask } from '../../operations/claims/claims.ts';
export { editBoardFile } from '../../operations/editing/edit-file.ts';
export { reviseEpic, reviseTask } from '../../operations/editing/revise.ts';
export { undo } from '../../operations/editing/undo.ts';
export { addEpic, removeEpic } from '../../operations/epics/epics.ts';
export { shiftEpic, shiftTask } from '../../operations/epics/reorder.ts';
export * from '../../operations/recovery/recover.ts';
export * from '../../operations/tasks/archive.ts';
export { addAttachments } from '../../operations/tasks/attachments.ts';
export { editTasks, moveTasks } from '../../operations/tasks/bulk.ts';
export * from '../../operations/tasks/conditions.ts';
export * from '../../operations/tasks/content.ts';
export { answerQuestion } from '../../operations/tasks/decisions.ts';
export * from '../../operations/tasks/lanes.ts';
