export { copyExampleBoard, type ExampleCopy, examplePath } from '../../store/example-board.ts';
