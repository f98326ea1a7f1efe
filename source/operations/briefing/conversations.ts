// All that the live hook needs to learn that nothing has changed.
export { ConversationFile } from '../../store/conversations.ts';
export { readVersion } from '../../store/index/refresh.ts';
