@story-C9
Feature: A whole game

  Chet, Pat and Sue play from the first roll to the win. Each row gives a turn, and where it leaves its player.

  Scenario: Chet wins on turn 19
    Given a classic trivia game with Chet, Pat and Sue
    When these turns are played:
      | turn | player | roll | category | answer | place | points | jailed |
      | 1    | Chet   | 2    | Sports   | ✔      | 2     | 1      |        |
      | 2    | Pat    | 2    | Sports   | ✔      | 2     | 1      |        |
      | 3    | Sue    | 1    | Science  | ✔      | 1     | 1      |        |
      | 4    | Chet   | 1    | Rock     | ✔      | 3     | 2      |        |
      | 5    | Pat    | 2    | Pop      | ✔      | 4     | 2      |        |
      | 6    | Sue    | 3    | Pop      | ✔      | 4     | 2      |        |
      | 7    | Chet   | 1    | Pop      | ✘      | 4     | 2      | yes    |
      | 8    | Pat    | 3    | Rock     | ✘      | 7     | 2      | yes    |
      | 9    | Sue    | 3    | Rock     | ✔      | 7     | 3      |        |
      | 10   | Chet   | 3    | Rock     | ✔      | 7     | 3      |        |
      | 11   | Pat    | 2    | Rock     | ✔      | 7     | 2      | yes    |
      | 12   | Sue    | 3    | Sports   | ✘      | 10    | 3      | yes    |
      | 13   | Chet   | 4    | Rock     | ✔      | 11    | 4      |        |
      | 14   | Pat    | 1    | Pop      | ✔      | 8     | 3      |        |
      | 15   | Sue    | 2    | Sports   | ✔      | 10    | 3      | yes    |
      | 16   | Chet   | 5    | Pop      | ✔      | 4     | 5      |        |
      | 17   | Pat    | 2    | Sports   | ✔      | 10    | 4      |        |
      | 18   | Sue    | 4    | Sports   | ✔      | 10    | 3      | yes    |
      | 19   | Chet   | 3    | Rock     | ✔      | 7     | 6      |        |
    Then Chet wins the game
