// The operations that the first frame can do without. They bring zod, yaml and conf, so this file is loaded after it.
export { addAttachments } from '../../operations/attachments.ts';
export { initBoard, listProjects, rememberBoard } from '../../operations/boards.ts';
export { editTasks, moveTasks } from '../../operations/bulk.ts';
export { finishTicked } from '../../operations/change.ts';
export { releaseTask } from '../../operations/claims.ts';
export { answerQuestion } from '../../operations/decisions.ts';
export { editBoardFile } from '../../operations/edit-file.ts';
export { addEpic, removeEpic } from '../../operations/epics.ts';
export { endGuide, shouldOfferGuide, startGuide } from '../../operations/onboarding.ts';
export { readPreferences } from '../../operations/preferences.ts';
export { shiftEpic, shiftTask } from '../../operations/reorder.ts';
export { reviseEpic, reviseTask } from '../../operations/revise.ts';
export * from '../../operations/tasks.ts';
export { undo } from '../../operations/undo.ts';
