(define (problem two-cars) (:domain ferry)
  (:objects red blue - car west east - bank)
  (:init (ferry-at west) (empty) (at red west) (at blue west))
  (:goal (and (at red east) (at blue east))))
